/* One pass over the file, which turns every row into a duration as each plan says. */
#ifndef SIM_HISTORY_READING_H
#define SIM_HISTORY_READING_H

#include "sim/history/cells/zones.h"
#include "sim/history/columns.h"

/* What is known about the file before its rows are read in full. */
typedef struct {
    Layout layout;
    Choice choice;
    Zone zone; /* of times that name none */
} Input;

/* "'soon' on line 3", or empty if there is no such cell. */
typedef char Example[96];

typedef struct {
    Plan plan;
    Error error;     /* why the plan does not work */
    History history; /* all but its durations, resolution and method */
    GArray *seconds; /* for each row, with 0 if it was skipped; in a probe log, for each outage */
    GArray *closing; /* rows that are totals or notes if no outage follows them */
    unsigned shows;  /* Convention bits */
    bool has_times, has_serials, lacks_dates;
    Example bare, ambiguous, unreadable, years_apart, odd_state; /* the first of each */
} Reading;

/* Fills in each reading by its `plan`, and replaces what it held. Free them whatever the result. */
void readings_make(Reading *readings, size_t count, const Input *input);
void reading_free(Reading *reading);

#endif
