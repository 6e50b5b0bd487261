#include "sim/compare/sweeps.h"

#include "sim/client/trials.h"
#include "sim/model/walk.h"

#include <math.h>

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
                      const Recovery *recovery, Error *error)
{
    SweepPoint *point = &sweep->points[sweep->count++];
    point->x = x;
    return exact_means(policy, recovery, &point->means, error);
}

bool sweep_base(Sweep *sweep, fibretry_family family, const Recovery *recovery, Error *error)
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
        const bool is_quick = fibretry_steady_retry(&policy) <= MOST_GROWING_STEPS ||
                              walk_retries_within(&policy, reach) <= MOST_GROWING_STEPS;
        if (is_quick && !add_exact(sweep, base, &policy, &sketch, error))
            return false;
    }
    return true;
}

bool sweep_factor(Sweep *sweep, const Recovery *recovery, Error *error)
{
    double durations[SKETCH_DURATIONS];
    const Recovery sketch = sketch_of(recovery, durations);
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_EXPONENTIAL);
    sweep->count = 0;
    for (size_t i = 0; i < FACTOR_POINTS; i++) {
        policy.factor = (double)(42 + i) / 40;
        if (!add_exact(sweep, policy.factor, &policy, &sketch, error))
            return false;
    }
    return true;
}

static double mean_cost_at(const TrialRunner *runner, double time, uint64_t seed)
{
    const size_t trials = policy_is_random(runner->policy) ? BATCH : 1;
    double times_ns[BATCH];
    for (size_t i = 0; i < trials; i++)
        times_ns[i] = time * NS_PER_SECOND;
    TrialResults results;
    trials_run(runner, times_ns, trials, random_key(seed, STREAM_JITTER), &results);
    Moments cost = {0};
    for (size_t i = 0; i < trials; i++)
        if (results.retries[i] > 0)
            moments_add(&cost, results.retries[i] * results.delay_ns[i] / NS_PER_SECOND);
    return cost.count > 0 ? cost.mean : (double)NAN;
}

bool sweep_recovery_time(Sweep *sweep, const fibretry_policy *policy, double from, double to,
                         uint64_t seed, Error *error)
{
    enum { MOST_STEPS_A_TRIAL = 50000 };
    const Recovery longest = recovery_constant(to);
    TrialRunner runner;
    const bool ok = trials_prepare(&runner, policy, &longest, kernels_best(), error);
    for (sweep->count = 0; ok && sweep->count < SWEEP_POINTS; sweep->count++) {
        const double time = log_spaced(from, to, sweep->count, SWEEP_POINTS);
        if (runner.is_stepped && walk_retries_within(policy, time) > MOST_STEPS_A_TRIAL)
            break;
        sweep->points[sweep->count] =
            (SweepPoint){time, {.mean[METRIC_COST] = mean_cost_at(&runner, time, seed)}};
    }
    trials_free(&runner);
    return ok;
}

double sweep_retry_times(const fibretry_policy *policy, double until, uint64_t seed, double *times,
                         size_t most, size_t *count)
{
    fibretry_backoff backoff;
    fibretry_backoff_init(&backoff, policy, random_key(seed, STREAM_JITTER));
    const int64_t until_ns = llround(fmin(until * NS_PER_SECOND, 0x1p62));
    int64_t elapsed_ns = 0;
    for (*count = 0; *count < most; ++*count) {
        int64_t delay_ns = 0;
        if (fibretry_backoff_next(&backoff, elapsed_ns, &delay_ns) != FIBRETRY_RETRY ||
            delay_ns > until_ns - elapsed_ns)
            return (double)*count;
        elapsed_ns += delay_ns;
        times[*count] = (double)elapsed_ns / NS_PER_SECOND;
    }
    return fmax(walk_retries_within(policy, until), (double)most);
}
