/* An earlier run's timings.csv, and what has changed since. */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include "bench/timing.h"
#include "common/error.h"

/* Separate runs differ by more than either's intervals show: clock speed, memory layout, load. */
#define BASELINE_MARGIN 0.10

/*
 * Appends the file's rows. Columns may come in any order, and others may stand among them.
 * Commas, semicolons or tabs part them.
 */
bool baseline_read(const char *path, Timings *timings, Error *error);

typedef enum {
    CHANGE_NEW,     /* the baseline has no such row */
    CHANGE_UNKNOWN, /* too few samples, or a difference that this much noise could explain */
    CHANGE_NONE,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_KINDS,
} Change;

/*
 * Whether a suite ran on a steady machine both times: its intervals are tight, and its control,
 * whose code is not ours, took as long now as then. Without a control nothing shows that.
 */
bool baseline_is_steady(const Timings *baseline, Curve suite, Curve control);

/*
 * Faster or slower only if the intervals are more than the margin apart. On a machine that was not
 * steady, they must also be further apart than other work on it can explain. `old` may be NULL.
 */
Change change_between(const Timing *old, const Timing *now, bool is_steady);
const char *change_name(Change change);

#endif
