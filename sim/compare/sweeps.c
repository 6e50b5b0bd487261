#include "sim/compare/sweeps.h"

#include "sim/client/evaluate.h"
#include "sim/model/distribution.h"
#include "sim/model/walk.h"

#include <math.h>

enum { BASE_POINTS = 161, FACTOR_POINTS = 119, SKETCH_DURATIONS = 10000, MOST_STEPS = 30000 };

const fibretry_family SWEPT_FAMILY[SWEPT_FAMILIES] = {FIBRETRY_FIBONACCI, FIBRETRY_FIXED,
                                                      FIBRETRY_EXPONENTIAL, FIBRETRY_LINEAR};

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

/* Whether an outage of this length takes few enough delays one by one. */
static bool is_quick(const fibretry_policy *policy, const Calls *calls, double outage)
{
    return fibretry_steady_retry(policy) <= MOST_STEPS ||
           walk_retries_within(policy, calls->attempt_time, outage) <= MOST_STEPS;
}

static void trace_scenario(ScenarioCurves *curves, const Recovery *recovery, const Calls *calls)
{
    double durations[SKETCH_DURATIONS];
    const Recovery sketch = sketch_of(recovery, durations);
    /* The median, within bounds that keep every base between 1 ns and 292 years. */
    const double typical = fmin(fmax(recovery_quantile(recovery, 0.5), 1e-5), 1e9);
    const double reach = recovery_reach(recovery);
    for (size_t f = 0; f < SWEPT_FAMILIES; f++) {
        const double lowest = typical / (SWEPT_FAMILY[f] == FIBRETRY_FIXED ? 500 : 5000);
        Sweep *sweep = &curves->by_base[f];
        for (size_t i = 0; i < BASE_POINTS; i++) {
            const double base = lowest * pow(typical / lowest, (double)i / (BASE_POINTS - 1));
            fibretry_policy policy = fibretry_policy_of(SWEPT_FAMILY[f]);
            policy.base_ns = llround(base * NS_PER_SECOND);
            policy.cap_ns = MAX(policy.cap_ns, policy.base_ns);
            if (is_quick(&policy, calls, reach))
                sweep->points[sweep->count++] =
                    (SweepPoint){base, exact_means(&policy, &sketch, calls)};
        }
    }
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_EXPONENTIAL);
    for (Sweep *sweep = &curves->by_factor; sweep->count < FACTOR_POINTS; sweep->count++) {
        policy.factor = (double)(1050 + 25 * sweep->count) / 1000;
        sweep->points[sweep->count] =
            (SweepPoint){policy.factor, exact_means(&policy, &sketch, calls)};
    }
    policy = fibretry_policy_of(FIBRETRY_FIBONACCI);
    curves->fibonacci = exact_means(&policy, &sketch, calls);
}

void sweep_range(Sweep *sweep, const fibretry_policy *policy)
{
    for (sweep->count = 0; sweep->count < SWEEP_POINTS; sweep->count++) {
        const double range = WIDEST_RANGE_S * (double)(sweep->count + 1) / SWEEP_POINTS;
        const Recovery outages = {.kind = &UNIFORM, .parameters = {0, range}};
        sweep->points[sweep->count] =
            (SweepPoint){range, exact_means(policy, &outages, &(Calls){0})};
    }
}

Curves *curves_trace(const Comparison *comparison, const Execution *execution)
{
    Curves *curves = g_new0(Curves, 1);
    curves->scenario_count = MIN(comparison->scenario_count, MOST_SWEPT_SCENARIOS);
    for (size_t s = 0; s < curves->scenario_count; s++) {
        execution_progress(execution, (double)s / (double)curves->scenario_count);
        trace_scenario(&curves->scenarios[s], comparison_recovery(comparison, s),
                       &comparison->calls);
    }
    return curves;
}
