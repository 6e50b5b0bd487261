/* How a policy fares for one client. Studies ask here; searches use survival.h. */
#ifndef SIM_CLIENT_EVALUATE_H
#define SIM_CLIENT_EVALUATE_H

#include "sim/client/monte_carlo.h"
#include "sim/client/survival.h"

typedef struct {
    const Part *parts; /* the outages, mixed by weight */
    size_t part_count;
    const Execution *sampling; /* NULL to leave unknown what has no exact value */
    Calls calls;
    double effort; /* scales the trials; 0 is taken as 1 */
} Evaluator;

/* Exact where it can be. Sampling takes a fraction of a second, or leaves the means unknown. */
Means evaluate(const Evaluator *evaluator, const fibretry_policy *policy);

/* The mean retries of a call that never gets through. The policy must give up in the end. */
double evaluate_retries_in_vain(const fibretry_policy *policy);

/* When calls get through, in seconds from the first failure to the start of the retry that does. */
enum { ELAPSED_STEPS = 1000 };
typedef struct {
    double quantiles[ELAPSED_STEPS + 1]; /* NaN if no call does, or sampling is too slow */
} Elapsed;

static inline double elapsed_percentile(const Elapsed *elapsed, size_t percent)
{
    return elapsed->quantiles[percent * ELAPSED_STEPS / 100];
}

/* Always sampled, so it needs `sampling`. */
void evaluate_elapsed(const Evaluator *evaluator, const fibretry_policy *policy, Elapsed *elapsed);

/* Both methods side by side, with intervals and percentiles. */
typedef struct {
    Sampled sampled;
    Means exact;
} Evaluation;

/* Fills one evaluation for each of the experiment's policies. */
void evaluate_in_full(const Experiment *experiment, const Execution *execution,
                      Evaluation *evaluations);

/* The exact value if there is one, else the sampled one. */
double evaluation_mean(const Evaluation *evaluation, Metric metric);
double evaluation_gave_up(const Evaluation *evaluation);

/*
 * Exact means, or NaN where there are none: with jitter, and where delays still change after
 * LONGEST_SCHEDULE_TABLE retries. `recovery` is as the calls meet it: see remainder_for().
 */
Means exact_means(const fibretry_policy *policy, const Recovery *recovery, const Calls *calls);

#endif
