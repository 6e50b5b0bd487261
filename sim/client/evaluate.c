#include "sim/client/evaluate.h"

#include "common/array.h"
#include "common/sort.h"
#include "sim/client/exact.h"
#include "sim/model/walk.h"

#include "sim/client/trials.h"

#include <math.h>
#include <stdlib.h>

static const double MOST_TRIALS = 5e5;
static const double STEP_BUDGET = 1e8;

/* This part's share of the trials; 0 if even one batch would take too long. */
static uint64_t trials_for(const Evaluator *evaluator, const fibretry_policy *policy,
                           const Part *part)
{
    const double effort = evaluator->effort > 0 ? evaluator->effort : 1;
    const double steps =
        fmax(trials_steps(policy, &part->recovery, &evaluator->calls, MOST_TRIALS), 1);
    const double trials =
        fmax(effort * part->weight * fmin(MOST_TRIALS, STEP_BUDGET / steps), BATCH);
    return trials * steps > 5 * STEP_BUDGET ? 0 : (uint64_t)trials;
}

static bool evaluate_part(const Evaluator *evaluator, const Part *part, size_t index,
                          const fibretry_policy *policy, Means *means, Error *error)
{
    if (!exact_means(policy, &part->recovery, &evaluator->calls, means, error))
        return false;
    const uint64_t trials =
        isnan(means->gave_up) && evaluator->sampling ? trials_for(evaluator, policy, part) : 0;
    if (trials == 0)
        return true;
    /* Each part has its own seed, or their errors would add up. */
    const Execution quiet = {.seed = evaluator->sampling->seed + index,
                             .threads = evaluator->sampling->threads};
    const Experiment experiment = {.policies = policy,
                                   .policy_count = 1,
                                   .recovery = &part->recovery,
                                   .trials = trials,
                                   .calls = evaluator->calls,
                                   .needs_no_intervals = true};
    Sampled sampled;
    if (!monte_carlo_run(&experiment, &quiet, &sampled, error))
        return false;
    means->gave_up = sampled.gave_up;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means->mean[metric] = sampled.metrics[metric].mean;
    means->retries_made =
        sampled.gave_up < 1 ? (1 - sampled.gave_up) * means->mean[METRIC_RETRIES] : 0;
    if (sampled.gave_up > 0) /* with jitter and a deadline, this is good to about one retry */
        means->retries_made +=
            sampled.gave_up *
            (policy->deadline_ns == FIBRETRY_NEVER
                 ? (double)policy->retries
                 : walk_retries_within(policy, evaluator->calls.attempt_time, HUGE_VAL));
    return true;
}

bool evaluate(const Evaluator *evaluator, const fibretry_policy *policy, Means *means, Error *error)
{
    if (evaluator->table) {
        *means = paths_means(evaluator->table, policy, evaluator->paths);
        return true;
    }
    *means = (Means){{0}, 0, 0};
    Mixture met = {0};
    bool ok =
        mixture_add_as_met(&met, evaluator->parts, evaluator->part_count, &evaluator->calls, error);
    double success = 0;
    for (size_t i = 0; ok && i < met.count && !isnan(means->gave_up); i++) {
        Means own;
        ok = evaluate_part(evaluator, &met.parts[i], i, policy, &own, error);
        means->gave_up += met.parts[i].weight * own.gave_up;
        means->retries_made += met.parts[i].weight * own.retries_made;
        if (isnan(own.mean[METRIC_LAG]))
            continue;
        const double weight = met.parts[i].weight * (1 - own.gave_up);
        success += weight;
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            means->mean[metric] += weight * own.mean[metric];
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means->mean[metric] /= success > 0 && !isnan(means->gave_up) ? success : (double)NAN;
    mixture_free(&met);
    return ok;
}

/* The times at which calls got through, each with the share of calls that it stands for. */
typedef struct {
    struct Arrival {
        double time, weight;
    } * items;
    size_t count, capacity;
    double weight;
} Arrivals;

static bool add_arrivals(Arrivals *arrivals, const TrialRunner *runner, const Part *part,
                         uint64_t trials, Random *random, Error *error)
{
    struct Arrival *items = array_reserve(arrivals->items, &arrivals->capacity,
                                          arrivals->count + trials, sizeof *items);
    if (!items)
        return fail_memory(error);
    arrivals->items = items;
    const double weight = part->weight / (double)trials;
    for (uint64_t done = 0; done < trials; done += BATCH) {
        Draws draws = {.count = trials - done < BATCH ? trials - done : BATCH};
        TrialResults results;
        trials_draw(&draws, &part->recovery, &runner->calls, random);
        trials_run(runner, &draws, random_bits(random), &results);
        for (size_t i = 0; i < draws.count; i++) {
            if (results.retries[i] > 0) {
                items[arrivals->count++] = (struct Arrival){
                    round(draws.times_ns[i] + results.lag_ns[i]) / NS_PER_SECOND, weight};
                arrivals->weight += weight;
            }
        }
    }
    return true;
}

bool evaluate_elapsed(const Evaluator *evaluator, const fibretry_policy *policy, Elapsed *elapsed,
                      Error *error)
{
    Mixture met = {0};
    Arrivals arrivals = {0};
    Random random = random_stream(evaluator->sampling->seed, STREAM_RECOVERY, 0);
    bool ok =
        mixture_add_as_met(&met, evaluator->parts, evaluator->part_count, &evaluator->calls, error);
    uint64_t trials = 1;
    for (const Part *part = met.parts; ok && trials > 0 && part < met.parts + met.count; part++) {
        TrialRunner runner;
        trials = trials_for(evaluator, policy, part);
        ok = trials_prepare(&runner, policy, &part->recovery, &evaluator->calls, kernels_best(),
                            error) &&
             add_arrivals(&arrivals, &runner, part, trials, &random, error);
        trials_free(&runner);
    }
    sort_by_first(arrivals.items, arrivals.count, sizeof *arrivals.items);
    double below = 0;
    for (size_t step = 0, i = 0; step <= ELAPSED_STEPS; step++) {
        while (i + 1 < arrivals.count &&
               (below + arrivals.items[i].weight) * ELAPSED_STEPS < (double)step * arrivals.weight)
            below += arrivals.items[i++].weight;
        elapsed->quantiles[step] =
            arrivals.count > 0 && trials > 0 ? arrivals.items[i].time : (double)NAN;
    }
    free(arrivals.items);
    mixture_free(&met);
    return ok;
}

bool evaluate_in_full(const Experiment *experiment, const Execution *execution,
                      Evaluation *evaluations, Error *error)
{
    Sampled *sampled = calloc(experiment->policy_count, sizeof *sampled);
    bool ok = sampled ? monte_carlo_run(experiment, execution, sampled, error) : fail_memory(error);
    for (size_t p = 0; ok && p < experiment->policy_count; p++) {
        evaluations[p].sampled = sampled[p];
        ok = exact_means(&experiment->policies[p], experiment->recovery, &experiment->calls,
                         &evaluations[p].exact, error);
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
