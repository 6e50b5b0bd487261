#include "sim/client/evaluate.h"

#include "common/sort.h"
#include "sim/client/trials.h"
#include "sim/model/walk.h"

#include <math.h>

static const double MOST_TRIALS = 5e5;
static const double STEP_BUDGET = 1e8; /* delays that may be drawn: about a tenth of a second */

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

static Means evaluate_part(const Evaluator *evaluator, const Part *part, size_t index,
                           const fibretry_policy *policy)
{
    Means means = exact_means(policy, &part->recovery, &evaluator->calls);
    const uint64_t trials =
        isnan(means.gave_up) && evaluator->sampling ? trials_for(evaluator, policy, part) : 0;
    if (trials == 0)
        return means;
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
    monte_carlo_run(&experiment, &quiet, &sampled);
    means.gave_up = sampled.gave_up;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means.mean[metric] = sampled.metrics[metric].mean;
    means.retries_made = means.gave_up < 1 ? (1 - means.gave_up) * means.mean[METRIC_RETRIES] : 0;
    if (means.gave_up > 0) /* with jitter and a time limit, this is good to about one retry */
        means.retries_made +=
            means.gave_up *
            (policy_has_time_limit(policy)
                 ? walk_retries_within(policy, evaluator->calls.attempt_time, HUGE_VAL)
                 : (double)policy->retries);
    return means;
}

Means evaluate(const Evaluator *evaluator, const fibretry_policy *policy)
{
    Mixture met = mixture_as_met(evaluator->parts, evaluator->part_count, &evaluator->calls);
    Means means = {{0}, 0, 0};
    double success = 0;
    for (size_t i = 0; i < met.count && !isnan(means.gave_up); i++) {
        const Means own = evaluate_part(evaluator, &met.parts[i], i, policy);
        means.gave_up += met.parts[i].weight * own.gave_up;
        means.retries_made += met.parts[i].weight * own.retries_made;
        if (isnan(own.mean[METRIC_LAG]))
            continue;
        const double weight = met.parts[i].weight * (1 - own.gave_up);
        success += weight;
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            means.mean[metric] += weight * own.mean[metric];
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means.mean[metric] /= success > 0 && !isnan(means.gave_up) ? success : (double)NAN;
    mixture_free(&met);
    return means;
}

double evaluate_retries_in_vain(const fibretry_policy *policy)
{
    enum { MOST_CALLS = 10000, MOST_STEPS = 10000000 };
    uint64_t calls = 0;
    uint64_t retries = 0;
    for (; calls < MOST_CALLS && retries < MOST_STEPS; calls++) {
        fibretry_backoff backoff;
        Walk walk = walk_start_drawing(policy, &backoff, calls, 0);
        while (walk_next(&walk) == FIBRETRY_RETRY)
            if (walk.retry == MOST_STEPS) /* so many delays average out */
                return walk_retries_within(policy, 0, HUGE_VAL);
        retries += walk.retry;
    }
    return (double)retries / (double)calls;
}

/* When a sampled call got through, and the share of all calls that it stands for. */
typedef struct {
    double time, weight;
} Arrival;

/* False if sampling would take too long. */
static bool add_arrivals(GArray *arrivals, const Evaluator *evaluator,
                         const fibretry_policy *policy, const Part *part, Random *random)
{
    const uint64_t trials = trials_for(evaluator, policy, part);
    TrialRunner runner = trials_prepare(policy, &part->recovery, &evaluator->calls);
    for (uint64_t done = 0; done < trials; done += BATCH) {
        Draws draws = {.count = MIN(trials - done, BATCH)};
        TrialResults results;
        trials_draw(&draws, &part->recovery, &evaluator->calls, random);
        trials_run(&runner, &draws, random_bits(random), &results);
        for (size_t i = 0; i < draws.count; i++) {
            const Arrival arrival = {round(draws.times_ns[i] + results.lag_ns[i]) / NS_PER_SECOND,
                                     part->weight / (double)trials};
            if (results.retries[i] > 0)
                g_array_append_val(arrivals, arrival);
        }
    }
    trials_free(&runner);
    return trials > 0;
}

void evaluate_elapsed(const Evaluator *evaluator, const fibretry_policy *policy, Elapsed *elapsed)
{
    Mixture met = mixture_as_met(evaluator->parts, evaluator->part_count, &evaluator->calls);
    g_autoptr(GArray) sample = g_array_new(false, false, sizeof(Arrival));
    Random random = random_stream(evaluator->sampling->seed, STREAM_RECOVERY, 0);
    bool is_known = true;
    for (size_t i = 0; is_known && i < met.count; i++)
        is_known = add_arrivals(sample, evaluator, policy, &met.parts[i], &random);
    mixture_free(&met);

    Arrival *arrivals = (void *)sample->data;
    double total = 0;
    for (size_t i = 0; i < sample->len; i++)
        total += arrivals[i].weight;
    sort_by_first(arrivals, sample->len, sizeof *arrivals);
    double below = 0;
    for (size_t step = 0, i = 0; step <= ELAPSED_STEPS; step++) {
        while (i + 1 < sample->len &&
               (below + arrivals[i].weight) * ELAPSED_STEPS < (double)step * total)
            below += arrivals[i++].weight;
        elapsed->quantiles[step] = is_known && sample->len > 0 ? arrivals[i].time : (double)NAN;
    }
}

void evaluate_in_full(const Experiment *experiment, const Execution *execution,
                      Evaluation *evaluations)
{
    g_autofree Sampled *sampled = g_new(Sampled, experiment->policy_count);
    monte_carlo_run(experiment, execution, sampled);
    for (size_t p = 0; p < experiment->policy_count; p++)
        evaluations[p] =
            (Evaluation){sampled[p], exact_means(&experiment->policies[p], experiment->recovery,
                                                 &experiment->calls)};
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
