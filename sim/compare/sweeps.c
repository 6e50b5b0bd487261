#include "sim/compare/sweeps.h"

#include "common/sort.h"
#include "sim/client/exact.h"
#include "sim/client/trials.h"
#include "sim/model/walk.h"

#include <math.h>
#include <stdlib.h>

enum {
    BASE_POINTS = 161,
    FACTOR_POINTS = 119,
    SKETCH_DURATIONS = 10000,
    MOST_GROWING_STEPS = 30000
};

const fibretry_family SWEPT_FAMILY[SWEPT_FAMILIES] = {FIBRETRY_FIBONACCI, FIBRETRY_FIXED,
                                                      FIBRETRY_EXPONENTIAL, FIBRETRY_LINEAR};

static double log_spaced(double from, double to, size_t index, size_t count)
{
    return from * pow(to / from, (double)index / (double)(count - 1));
}

/* A long history, cut down to the means of equal slices: a curve cannot show the difference. */
static Recovery sketch_of(const Recovery *recovery, double durations[SKETCH_DURATIONS])
{
    const size_t count = recovery->duration_count;
    if (count <= 10 * SKETCH_DURATIONS)
        return *recovery;
    for (size_t slice = 0; slice < SKETCH_DURATIONS; slice++) {
        const size_t from = slice * count / SKETCH_DURATIONS;
        const size_t to = (slice + 1) * count / SKETCH_DURATIONS;
        double excess = 0;
        for (size_t i = from; i < to; i++)
            excess += recovery->durations[i] - recovery->durations[from];
        durations[slice] = recovery->durations[from] + excess / (double)(to - from);
    }
    return recovery_of_history(durations, SKETCH_DURATIONS, recovery->resolution);
}

static bool add_exact(Sweep *sweep, double x, const fibretry_policy *policy,
                      const Recovery *recovery, const Calls *calls, Error *error)
{
    SweepPoint *point = &sweep->points[sweep->count++];
    point->x = x;
    return exact_means(policy, recovery, calls, &point->means, error);
}

static bool sweep_base(Sweep *sweep, fibretry_family family, const Recovery *recovery,
                       const Calls *calls, Error *error)
{
    double durations[SKETCH_DURATIONS];
    const Recovery sketch = sketch_of(recovery, durations);
    const double typical = fmin(fmax(recovery_quantile(recovery, 0.5), 1e-5), 1e9);
    const double reach = recovery_reach(recovery);
    const double lowest = typical / (family == FIBRETRY_FIXED ? 500 : 5000);
    sweep->count = 0;
    for (size_t i = 0; i < BASE_POINTS; i++) {
        const double base = log_spaced(lowest, typical, i, BASE_POINTS);
        fibretry_policy policy = fibretry_policy_of(family);
        policy.base_ns = llround(base * NS_PER_SECOND);
        policy.cap_ns = policy.cap_ns > policy.base_ns ? policy.cap_ns : policy.base_ns;
        const bool is_quick =
            fibretry_steady_retry(&policy) <= MOST_GROWING_STEPS ||
            walk_retries_within(&policy, calls->attempt_time, reach) <= MOST_GROWING_STEPS;
        if (is_quick && !add_exact(sweep, base, &policy, &sketch, calls, error))
            return false;
    }
    return true;
}

static bool sweep_factor(Sweep *sweep, const Recovery *recovery, const Calls *calls, Error *error)
{
    double durations[SKETCH_DURATIONS];
    const Recovery sketch = sketch_of(recovery, durations);
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_EXPONENTIAL);
    sweep->count = 0;
    for (size_t i = 0; i < FACTOR_POINTS; i++) {
        policy.factor = (double)(42 + i) / 40;
        if (!add_exact(sweep, policy.factor, &policy, &sketch, calls, error))
            return false;
    }
    return true;
}

static double mean_cost_at(const TrialRunner *runner, double time, uint64_t seed)
{
    /* The same blips at every time, and the first failure is always the outage. */
    const size_t trials =
        policy_is_random(runner->policy) || runner->calls.failure_rate > 0 ? BATCH : 1;
    Draws draws = {.count = trials};
    const Recovery certain = recovery_constant(time);
    Random random = random_stream(seed, STREAM_RECOVERY, 0);
    trials_draw(&draws, &certain, &(Calls){.failure_rate = runner->calls.failure_rate}, &random);
    TrialResults results;
    trials_run(runner, &draws, random_key(seed, STREAM_JITTER), &results);
    Moments cost = {0};
    for (size_t i = 0; i < trials; i++)
        if (results.retries[i] > 0)
            moments_add(&cost, results.retries[i] * results.delay_ns[i] / NS_PER_SECOND);
    return cost.count > 0 ? cost.mean : (double)NAN;
}

static bool sweep_recovery_time(Sweep *sweep, const fibretry_policy *policy, const Calls *calls,
                                double from, double to, uint64_t seed, Error *error)
{
    enum { MOST_STEPS_A_TRIAL = 50000 };
    const Recovery longest = recovery_constant(to);
    TrialRunner runner;
    const bool ok = trials_prepare(&runner, policy, &longest, calls, kernels_best(), error);
    for (sweep->count = 0; ok && sweep->count < SWEEP_POINTS; sweep->count++) {
        const double time = log_spaced(from, to, sweep->count, SWEEP_POINTS);
        if (runner.is_stepped &&
            walk_retries_within(policy, calls->attempt_time, time) > MOST_STEPS_A_TRIAL)
            break;
        sweep->points[sweep->count] =
            (SweepPoint){time, {.mean[METRIC_COST] = mean_cost_at(&runner, time, seed)}};
    }
    trials_free(&runner);
    return ok;
}

static void list_retries(PolicyCurves *curves, const fibretry_policy *policy, const Calls *calls,
                         double until, uint64_t seed)
{
    fibretry_backoff backoff;
    fibretry_backoff_init(&backoff, policy, random_key(seed, STREAM_JITTER));
    Walk walk = walk_start(policy, DELAYS_NOMINAL, calls->attempt_time);
    walk.backoff = &backoff;
    while (curves->listed < MOST_LISTED_RETRIES && walk_next(&walk) == FIBRETRY_RETRY &&
           walk.at_ns <= round(until * NS_PER_SECOND))
        curves->times[curves->listed++] = walk.at_ns / NS_PER_SECOND;
    curves->retries = (double)curves->listed;
    if (curves->listed == MOST_LISTED_RETRIES)
        curves->retries =
            fmax(walk_retries_within(policy, calls->attempt_time, until), curves->retries);
}

/* A round time by which most outages of the middle scenario are over. */
static double horizon_of(const Comparison *comparison)
{
    static const double round_times[] = {1, 10, 30, 60, 300, 600, 1200, 1800, 3600, 21600, 86400};
    double ends[MOST_SCENARIOS];
    for (size_t s = 0; s < comparison->scenario_count; s++)
        ends[s] = recovery_quantile(comparison_recovery(comparison, s), 0.8);
    sort_doubles(ends, comparison->scenario_count);
    const double end = ends[(comparison->scenario_count - 1) / 2];
    for (size_t i = 0; end > 0.1 && i < COUNT_OF(round_times); i++)
        if (end <= round_times[i])
            return round_times[i];
    return fmin(end, 4e9);
}

static bool trace_policies(Curves *curves, const Comparison *comparison, uint64_t seed,
                           Error *error)
{
    double from = HUGE_VAL;
    double to = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        from = fmin(from, recovery_quantile(comparison_recovery(comparison, s), 0.02));
        to = fmax(to, recovery_quantile(comparison_recovery(comparison, s), 0.98));
    }
    curves->shortest = fmax(fmin(from, to / 100), to / 1e8); /* two to eight decades */
    curves->longest = to;
    curves->horizon = horizon_of(comparison);
    bool ok = true;
    for (size_t p = 0; ok && p < comparison->policy_count; p++) {
        const fibretry_policy *policy = &comparison->policies[p].rule;
        list_retries(&curves->policies[p], policy, &comparison->calls, curves->horizon, seed);
        ok = sweep_recovery_time(&curves->policies[p].by_recovery_time, policy, &comparison->calls,
                                 curves->shortest, to, seed, error);
    }
    return ok;
}

static bool trace_scenario(ScenarioCurves *curves, const Recovery *recovery, const Calls *calls,
                           Error *error)
{
    for (size_t f = 0; f < SWEPT_FAMILIES; f++)
        if (!sweep_base(&curves->by_base[f], SWEPT_FAMILY[f], recovery, calls, error))
            return false;
    const fibretry_policy fibonacci = fibretry_policy_of(FIBRETRY_FIBONACCI);
    return sweep_factor(&curves->by_factor, recovery, calls, error) &&
           exact_means(&fibonacci, recovery, calls, &curves->fibonacci, error);
}

Curves *curves_trace(const Comparison *comparison, const Execution *execution, Error *error)
{
    Curves *curves = calloc(1, sizeof *curves);
    bool ok =
        curves ? trace_policies(curves, comparison, execution->seed, error) : fail_memory(error);
    for (size_t s = 0; ok && s < comparison->scenario_count && s < MOST_SWEPT_SCENARIOS; s++) {
        execution_progress(execution, (double)s / (double)comparison->scenario_count);
        ok = trace_scenario(&curves->scenarios[curves->scenario_count++],
                            comparison_recovery(comparison, s), &comparison->calls, error);
    }
    if (!ok)
        free(curves);
    return ok ? curves : NULL;
}
