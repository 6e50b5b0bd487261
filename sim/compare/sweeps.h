/* Curves: one thing varied at a time, around the policies and scenarios of a comparison. */
#ifndef SIM_COMPARE_SWEEPS_H
#define SIM_COMPARE_SWEEPS_H

#include "sim/compare/comparison.h"

enum {
    SWEEP_POINTS = 200,
    SWEPT_FAMILIES = 4,
    MOST_SWEPT_SCENARIOS = 12,
    MOST_LISTED_RETRIES = 500
};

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
    /* On outages from 0 to x, up to the horizon. It ends early where the retries are too many. */
    Sweep by_range;

    /* One client's retries up to the horizon, in seconds. Those past the list are only counted. */
    double times[MOST_LISTED_RETRIES];
    size_t listed;
    double retries;
} PolicyCurves;

typedef struct {
    ScenarioCurves scenarios[MOST_SWEPT_SCENARIOS];
    size_t scenario_count;
    PolicyCurves policies[MOST_POLICIES];
    double horizon; /* a round time by which most outages of the middle scenario are over */
} Curves;

/* The caller frees the result. */
Curves *curves_trace(const Comparison *comparison, const Execution *execution);

#endif
