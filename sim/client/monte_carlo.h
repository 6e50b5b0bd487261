/* One client, sampled. All the policies meet the same recovery times. */
#ifndef SIM_CLIENT_MONTE_CARLO_H
#define SIM_CLIENT_MONTE_CARLO_H

#include "sim/client/kernels.h"
#include "sim/model/calls.h"
#include "sim/model/execution.h"

enum { PERCENTILES = 101 };

/*
 * Over the trials that succeed; NaN where too few do. Times are in seconds. An interval that would
 * not cover about 95% of the time is NaN at both ends.
 */
typedef struct {
    Estimate metrics[METRIC_COUNT];
    double percentiles[METRIC_COUNT][PERCENTILES];

    /* This policy less the first, trial by trial, where both succeed. */
    Estimate differences[METRIC_COUNT];

    double gave_up;
} Sampled;

typedef struct {
    const fibretry_policy *policies; /* none may repeat a zero delay without end */
    size_t policy_count;
    const Recovery *recovery;
    uint64_t trials;
    Calls calls; /* the recovery is as they meet it: see remainder_for() */
    bool needs_no_intervals;
} Experiment;

/* Fills one result for each policy. There must be a policy, a trial and a thread. */
void monte_carlo_run(const Experiment *experiment, const Execution *execution, Sampled *results);

#endif
