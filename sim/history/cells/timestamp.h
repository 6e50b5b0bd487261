/* Dates and times of day: ISO 8601, epoch numbers, month names, 12-hour clocks, either order. */
#ifndef SIM_HISTORY_CELLS_TIMESTAMP_H
#define SIM_HISTORY_CELLS_TIMESTAMP_H

#include "sim/history/cells/convention.h"
#include "sim/history/cells/zones.h"

typedef struct {
    int64_t day;   /* from 1970-01-01, as written */
    double second; /* of that day, as written */
    Zone zone;
    bool has_date, has_time;
    bool is_serial;      /* a spreadsheet's count of days, which any number near 45000 looks like */
    bool has_short_year; /* and only numbers, so the year might be the first of them */
    unsigned shows;      /* Convention bits */
} Timestamp;

/* False if the cell is no date or time. `order` decides 01/02/2025; the default is day first. */
bool timestamp_parse(const char *cell, Convention order, Timestamp *timestamp);

/* A zone alone, in any form that may follow a time: Europe/Paris, CET, ET, UTC+2. */
bool timestamp_parse_zone(const char *cell, Zone *zone);

/* False if one has a zone that the other may not share, and no offset relates them. */
bool timestamp_are_comparable(const Timestamp *start, const Timestamp *end);

/* Seconds from one to the other, to the nanosecond, taking the first pass of a repeated hour. */
double timestamp_between(const Timestamp *start, const Timestamp *end);

/* Seconds until its zone's clocks show this time again: 0, but for the hour that they repeat. */
int64_t timestamp_fold(const Timestamp *stamp);

#endif
