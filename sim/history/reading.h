/* One pass over the file, which turns every row into a duration as one plan says. */
#ifndef SIM_HISTORY_READING_H
#define SIM_HISTORY_READING_H

#include "sim/history/cells/zones.h"
#include "sim/history/plan.h"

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
    History history; /* all but its durations, resolution and method */
    GArray *seconds; /* for each row, with 0 if it was skipped; in a probe log, for each outage */
    unsigned shows;  /* Convention bits */
    bool has_times, has_serials, lacks_dates;
    Example bare, ambiguous, unreadable, years_apart, odd_state; /* the first of each */
} Reading;

/* Replaces what `reading` held; start from {0}. Free it whatever the result. */
bool reading_make(Reading *reading, const Input *input, Plan plan, Error *error);
void reading_free(Reading *reading);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_free)

#endif
