#include "sim/client/evaluate.h"

#include "sim/client/exact.h"

#include "sim/client/trials.h"

#include <math.h>
#include <stdlib.h>

static const double MOST_TRIALS = 5e5;
static const double STEP_BUDGET = 1e8;

static bool sample(const fibretry_policy *policy, const Part *part, const Execution *execution,
                   Means *means, Error *error)
{
    const double steps = fmax(trials_steps(policy, &part->recovery, MOST_TRIALS), 1);
    const double trials = fmax(part->weight * fmin(MOST_TRIALS, STEP_BUDGET / steps), BATCH);
    if (trials * steps > 5 * STEP_BUDGET)
        return true;

    Sampled sampled;
    if (!monte_carlo_run(&(Experiment){policy, 1, &part->recovery, (uint64_t)trials, NULL},
                         execution, &sampled, error))
        return false;
    means->gave_up = sampled.gave_up;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means->mean[metric] = sampled.metrics[metric].mean;
    return true;
}

static bool evaluate_part(const Evaluator *evaluator, size_t index, const fibretry_policy *policy,
                          Means *means, Error *error)
{
    const Part *part = &evaluator->parts[index];
    if (!exact_means(policy, &part->recovery, means, error))
        return false;
    if (!isnan(means->gave_up) || !evaluator->sampling)
        return true;
    /* Each part has its own seed, or their errors would add up. */
    const Execution quiet = {.seed = evaluator->sampling->seed + index,
                             .threads = evaluator->sampling->threads};
    return sample(policy, part, &quiet, means, error);
}

bool evaluate(const Evaluator *evaluator, const fibretry_policy *policy, Means *means, Error *error)
{
    if (evaluator->table) {
        *means = survival_means(evaluator->table, policy);
        return true;
    }
    *means = (Means){{0}, 0};
    double success = 0;
    for (size_t i = 0; i < evaluator->part_count && !isnan(means->gave_up); i++) {
        Means own;
        if (!evaluate_part(evaluator, i, policy, &own, error))
            return false;
        means->gave_up += evaluator->parts[i].weight * own.gave_up;
        if (isnan(own.mean[METRIC_LAG]))
            continue;
        const double weight = evaluator->parts[i].weight * (1 - own.gave_up);
        success += weight;
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            means->mean[metric] += weight * own.mean[metric];
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means->mean[metric] /= success > 0 && !isnan(means->gave_up) ? success : (double)NAN;
    return true;
}

bool evaluate_in_full(const Experiment *experiment, const Execution *execution,
                      Evaluation *evaluations, Error *error)
{
    Sampled *sampled = calloc(experiment->policy_count, sizeof *sampled);
    bool ok = sampled ? monte_carlo_run(experiment, execution, sampled, error) : fail_memory(error);
    for (size_t p = 0; ok && p < experiment->policy_count; p++) {
        evaluations[p].sampled = sampled[p];
        ok = exact_means(&experiment->policies[p], experiment->recovery, &evaluations[p].exact,
                         error);
    }
    free(sampled);
    return ok;
}

double evaluation_mean(const Evaluation *evaluation, Metric metric)
{
    const double exact = evaluation->exact.mean[metric];
    return isnan(exact) ? evaluation->sampled.metrics[metric].mean : exact;
}

double evaluation_gave_up(const Evaluation *evaluation)
{
    return isnan(evaluation->exact.gave_up) ? evaluation->sampled.gave_up
                                            : evaluation->exact.gave_up;
}
