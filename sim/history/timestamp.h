/* Dates and times of day: ISO 8601, epoch numbers, month names, 12-hour clocks, either order. */
#ifndef SIM_HISTORY_TIMESTAMP_H
#define SIM_HISTORY_TIMESTAMP_H

#include "sim/history/convention.h"
#include "sim/history/zones.h"

typedef struct {
    int64_t day;               /* from 1970-01-01, as written */
    double second;             /* of that day, as written */
    int64_t offset;            /* seconds east of UTC, unless `zone` decides */
    const Zone *zone;          /* if it was named in place of an offset */
    Abbreviation abbreviation; /* likewise; without `has_zone`, its offset is unknown */
    bool has_date, has_time, has_zone;
    bool is_serial;      /* a spreadsheet's count of days, which any number near 45000 looks like */
    bool has_short_year; /* and only numbers, so the year might be the first of them */
    unsigned shows;      /* Convention bits */
} Timestamp;

/* False if the cell is no date or time. `order` decides 01/02/2025; the default is day first. */
bool timestamp_parse(Span cell, Convention order, Timestamp *timestamp);

/* False if one has a zone that the other may not share, and no offset relates them. */
bool timestamp_are_comparable(const Timestamp *start, const Timestamp *end);

/*
 * Seconds from one to the other, to the nanosecond. Two abbreviations that one zone uses are read
 * in that zone. In an hour that a named zone repeats, the first is meant, unless `end` would then
 * come before `start`.
 */
double timestamp_between(const Timestamp *start, const Timestamp *end);

#endif
