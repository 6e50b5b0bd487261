/* How a policy fares for one client. Studies ask here, and never pick a method themselves. */
#ifndef SIM_CLIENT_EVALUATE_H
#define SIM_CLIENT_EVALUATE_H

#include "sim/client/monte_carlo.h"
#include "sim/client/survival.h"

typedef struct {
    const Part *parts; /* the outages, mixed by weight */
    size_t part_count;
    const Execution *sampling; /* NULL to leave unknown what has no exact value */
    const Survival *table;     /* or, in place of all that, a quick estimate for a search */
} Evaluator;

/*
 * Exact where it can be. Sampling takes a fraction of a second, and leaves the means unknown if
 * that is not enough. Fails only for want of memory, and never on a table.
 */
bool evaluate(const Evaluator *evaluator, const fibretry_policy *policy, Means *means,
              Error *error);

/* Both methods side by side, with intervals and percentiles. */
typedef struct {
    Sampled sampled;
    Means exact;
} Evaluation;

/* Fills one evaluation for each of the experiment's policies. */
bool evaluate_in_full(const Experiment *experiment, const Execution *execution,
                      Evaluation *evaluations, Error *error);

/* The exact value if there is one, else the sampled one. */
double evaluation_mean(const Evaluation *evaluation, Metric metric);
double evaluation_gave_up(const Evaluation *evaluation);

#endif
