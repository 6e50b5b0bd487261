/* Curves: one thing varied at a time, around the scenarios of a comparison. */
#ifndef SIM_COMPARE_SWEEPS_H
#define SIM_COMPARE_SWEEPS_H

#include "sim/compare/comparison.h"

enum { SWEEP_POINTS = 200, SWEPT_FAMILIES = 4, MOST_SWEPT_SCENARIOS = 12, WIDEST_RANGE_S = 600 };

/* Fibonacci, fixed, exponential and linear. */
extern const fibretry_family SWEPT_FAMILY[SWEPT_FAMILIES];

typedef struct {
    double x;
    Means means;
} SweepPoint;

typedef struct {
    SweepPoint points[SWEEP_POINTS];
    size_t count;
} Sweep;

typedef struct {
    Sweep by_base[SWEPT_FAMILIES]; /* with default keys; x runs up to the median outage */
    Sweep by_factor;               /* exponential backoff from 1 s; x runs from 1.05 to 4 */
    Means fibonacci;               /* from 1 s, to set beside that */
} ScenarioCurves;

typedef struct {
    ScenarioCurves scenarios[MOST_SWEPT_SCENARIOS];
    size_t scenario_count;
} Curves;

/* The caller frees the result. */
Curves *curves_trace(const Comparison *comparison, const Execution *execution);

/* A policy without jitter, on outages from 0 to x. x runs up to WIDEST_RANGE_S. */
void sweep_range(Sweep *sweep, const fibretry_policy *policy);

#endif
