#include "sim/client/evaluate.h"

#include "sim/client/exact.h"
#include "sim/client/monte_carlo.h"
#include "sim/client/trials.h"

#include <math.h>

static const double MOST_TRIALS = 5e5;
static const double STEP_BUDGET = 1e8;

static bool sample(const fibretry_policy *policy, const Part *part, const Execution *execution,
                   Means *means, Error *error)
{
    const double steps = fmax(trials_steps(policy, &part->recovery, MOST_TRIALS), 1);
    const double trials = fmax(part->weight * fmin(MOST_TRIALS, STEP_BUDGET / steps), BATCH);
    if (trials * steps > 5 * STEP_BUDGET)
        return true;
    const Execution quiet = {.seed = execution->seed, .threads = execution->threads};
    Sampled sampled;
    if (!monte_carlo_run(&(Experiment){policy, 1, &part->recovery, (uint64_t)trials, NULL}, &quiet,
                         &sampled, error))
        return false;
    means->gave_up = sampled.gave_up;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means->mean[metric] = sampled.metrics[metric].mean;
    return true;
}

bool scoring_mark(const fibretry_policy *policy, const Mixture *mixture, const Execution *execution,
                  Mark *mark, Error *error)
{
    Mark sum = {{0, 0}, 0};
    double success = 0;
    for (size_t i = 0; i < mixture->count && !isnan(sum.gave_up); i++) {
        const Part *part = &mixture->parts[i];
        Execution own = *execution;
        own.seed += i; /* or the parts' errors would add up */
        Means means;
        if (!exact_means(policy, &part->recovery, &means, error) ||
            (isnan(means.gave_up) && !sample(policy, part, &own, &means, error)))
            return false;
        sum.gave_up += part->weight * means.gave_up;
        if (!isnan(means.mean[METRIC_LAG])) {
            const double weight = part->weight * (1 - means.gave_up);
            success += weight;
            sum.toll.retries += weight * means.mean[METRIC_RETRIES];
            sum.toll.lag += weight * means.mean[METRIC_LAG];
        }
    }
    if (success == 0 || isnan(sum.gave_up))
        success = NAN;
    *mark = (Mark){{sum.toll.retries / success, sum.toll.lag / success}, sum.gave_up};
    return true;
}

double mark_objective(const Mark *mark, double price)
{
    return mark->gave_up < 1e-6 ? toll_objective(mark->toll, price) : (double)NAN;
}
