/* One pass over the file, which turns every row into a duration as one plan says. */
#ifndef SIM_HISTORY_READING_H
#define SIM_HISTORY_READING_H

#include "sim/history/columns.h"
#include "sim/history/probes.h"

/* What is known about the file before its rows are read in full. */
typedef struct {
    const Layout *layout;
    const Choice *choice;
    const HistoryOptions *options;
} Input;

typedef struct {
    size_t line; /* 0 if there is no such cell */
    char text[64];
    char place[32]; /* "on line 3", or "in record 3" */
} Example;

typedef struct {
    Plan plan;
    double *seconds; /* for each row; 0 if it was skipped, or is a probe that starts no outage */
    size_t rows, used, capacity;
    SkippedRows skipped[SKIP_REASONS];
    unsigned shows; /* Convention bits */

    bool has_times, has_serials, lacks_dates;
    Example bare, ambiguous, unreadable, years_apart, odd_state; /* the first of each */
    ProbeFindings probes;
} Reading;

/* Of one part of a sum: by its name, else by --unit, else 0. */
double input_unit(const Input *input, size_t column);

/* Replaces what `reading` held. Free it whatever the result. */
bool reading_make(Reading *reading, const Input *input, Plan plan, Error *error);
void reading_free(Reading *reading);

#endif
