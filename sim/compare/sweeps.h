/* Curves: one thing varied at a time, around the policies and scenarios of a comparison. */
#ifndef SIM_COMPARE_SWEEPS_H
#define SIM_COMPARE_SWEEPS_H

#include "sim/client/exact.h"

enum { SWEEP_POINTS = 256, SWEPT_FAMILIES = 4 };

typedef struct {
    double x;
    Means means;
} SweepPoint;

typedef struct {
    SweepPoint points[SWEEP_POINTS];
    size_t count;
} Sweep;

/* Fibonacci, fixed, exponential and linear. */
extern const fibretry_family SWEPT_FAMILY[SWEPT_FAMILIES];

/* The family with its default keys, but for x: its base, from well below T to about T. */
bool sweep_base(Sweep *sweep, fibretry_family family, const Recovery *recovery, Error *error);

/* Exponential backoff from 1 s, with x as its factor, from 1.05 to 4. */
bool sweep_factor(Sweep *sweep, const Recovery *recovery, Error *error);

/*
 * The cost alone, when T is x for certain, from `from` to `to` seconds. With jitter it is the mean
 * of a few hundred trials, and the sweep ends early if they take too many steps.
 */
bool sweep_recovery_time(Sweep *sweep, const fibretry_policy *policy, double from, double to,
                         uint64_t seed, Error *error);

/* The times in seconds of one client's retries up to `until`; past `most`, they are only counted.
 */
double sweep_retry_times(const fibretry_policy *policy, double until, uint64_t seed, double *times,
                         size_t most, size_t *count);

#endif
