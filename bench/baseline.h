/* An earlier run's timings.csv, and what has changed since. */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include "bench/timing.h"
#include "common/error.h"

/* Separate runs differ by more than either's intervals show: clock speed, memory layout, load. */
#define BASELINE_MARGIN 0.10

/* Appends the file's rows. Columns may come in any order, and others may stand among them. */
bool baseline_read(const char *path, Timings *timings, Error *error);

typedef enum {
    CHANGE_NEW,     /* the baseline has no such row */
    CHANGE_UNKNOWN, /* one side has too few samples to show its noise */
    CHANGE_NONE,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_KINDS,
} Change;

/* The median of the control's times now ÷ then, which is the machine's doing. 1 if unknown. */
double baseline_drift(const Timings *baseline, Curve control);

/*
 * Faster or slower only if the intervals are more than the margin apart, both as measured and after
 * allowing for the drift. `old` may be NULL.
 */
Change change_between(const Timing *old, const Timing *now, double drift);
const char *change_name(Change change);

#endif
