/* One zone of the time zone database, as its compiled file (RFC 8536) describes it. */
#ifndef SIM_HISTORY_TZIF_H
#define SIM_HISTORY_TZIF_H

#include "sim/history/cursor.h"

/* The first eight letters of "CEST", in lower case and packed to compare at once. 0 is none. */
typedef uint64_t Abbreviation;

Abbreviation abbreviation_of(Span letters);

/* A time during which a zone's clocks do not change. */
typedef struct {
    int64_t until;  /* seconds from 1970 in UTC; the first moment of the next period */
    int64_t offset; /* seconds east of UTC, less than a day */
    Abbreviation abbreviation;
} Period;

/* A period that comes back each year, and ends on a day such as the last Sunday of March. */
typedef struct {
    Period period;
    int64_t month, week, weekday, second; /* week 5 is the last; Sunday is 0 */
} Season;

typedef struct {
    Period *periods; /* in order, and one at least */
    size_t count;
    Season seasons[2]; /* after the last period, unless that one never ends */
} ZoneRules;

/* Fails with `errno` at ENOMEM, or at EINVAL if this is no zone file. Else free `periods`. */
bool tzif_parse(ZoneRules *rules, Span file);

/* The period that holds a moment of the years 1900 to 2999. */
Period tzif_period_at(const ZoneRules *rules, int64_t moment);

#endif
