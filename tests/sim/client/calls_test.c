/* Attempt time, failure rate and availability, by all three methods. */
#include "sim/client/evaluate.h"
#include "sim/model/distribution.h"
#include "sim/model/walk.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static Means exact_on(const char *spec, Recovery recovery, Calls calls)
{
    const fibretry_policy policy = policy_of(spec);
    return evaluate(&(Evaluator){.parts = &(Part){1, recovery}, .part_count = 1, .calls = calls},
                    &policy);
}

Test(calls, known_values)
{
    static const struct {
        const char *recovery, *policy;
        Calls calls;
        double retries, lag, cost, gave_up;
    } cases[] = {
        {"uniform:max=600", "fibonacci", {2, 0, 0}, 11.16, 74.36, 1691.61, 0},
        {"uniform:max=600", "fixed:base=60s", {0, 0, 0.999}, 3.85, 31, 231, 0},
        {"uniform:max=600", "fixed:base=10s", {0, 0.2, 0.9}, 8.215278, 10.724206, 82.152778, 0},
        {"uniform:max=600",
         "exponential:base=100ms,retries=3",
         {2, 0.02, 0.999},
         1.021521,
         0.145701,
         0.191359,
         0.046936},
        {"github-incidents", "fibonacci", {0, 0, 0.999}, 19.957569, 1279.2477, 54304.471, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Means means =
            exact_on(cases[i].policy, recovery_of(cases[i].recovery), cases[i].calls);
        assert_near(means.mean[METRIC_RETRIES], cases[i].retries, 1e-6, cases[i].policy);
        assert_near(means.mean[METRIC_LAG], cases[i].lag, 1e-5, cases[i].policy);
        assert_near(means.mean[METRIC_COST], cases[i].cost, 1e-6, cases[i].policy);
        assert_near(means.gave_up, cases[i].gave_up, 2e-5, cases[i].policy);
    }
}

/* Nine calls in ten meet the long outage, and 4.1 min is left on average. */
Test(calls, a_history_and_a_mixture_count_each_outage_by_its_length)
{
    const Calls calls = {.availability = 0.99};
    const double durations[] = {60, 540};
    assert_near(exact_on("fixed", recovery_of_history(durations, 2, 0), calls).mean[METRIC_RETRIES],
                246.5, 1e-9, "history");
    const Part parts[] = {{0.5, recovery_constant(60)}, {0.5, recovery_constant(540)}};
    const fibretry_policy policy = policy_of("fixed");
    const Means means =
        evaluate(&(Evaluator){.parts = parts, .part_count = 2, .calls = calls}, &policy);
    assert_near(means.mean[METRIC_RETRIES], 246.5, 1e-9, "mixture");
}

/* Every outage outlasts these retries, so what is left is uniform over them. */
Test(calls, tiny_delays_keep_their_digits_beside_long_outages)
{
    const double durations[] = {60, 540, 864000};
    const Recovery wholes[] = {recovery_of_history(durations, 3, 60),
                               recovery_of("pareto:shape=1.5,min=1h")};
    for (size_t i = 0; i < COUNT_OF(wholes); i++) {
        const Means means =
            exact_on("fixed:base=1us,retries=100", wholes[i], (Calls){.availability = 0.99});
        assert_near(means.mean[METRIC_LAG], 0.5e-6, 1e-9, "lag");
    }
}

/* What is left of an exponential outage is exponential, and blips add a geometric count. */
Test(calls, tiny_delays_and_far_limits_keep_their_closed_forms)
{
    static const char *const specs[] = {"fixed:base=1ms", "fixed:base=1ms,retries=1e9",
                                        "fixed:base=1ms,deadline=1d"};
    const Calls calls = {0.001, 0.5, 0.5};
    const double in_outage = 1 + exp(-0.001 / 30) / -expm1(-0.002 / 30);
    for (size_t i = 0; i < COUNT_OF(specs); i++)
        assert_near(
            exact_on(specs[i], recovery_of("exponential:mean=30"), calls).mean[METRIC_RETRIES],
            (2 * in_outage + 1) / 3 + 1, 1e-7, specs[i]);
}

static void assert_methods_agree(const char *spec, const Recovery *whole, const Calls *calls)
{
    const fibretry_policy policy = policy_of(spec);
    Recovery met = remainder_for(whole, calls);
    Evaluation both;
    const Experiment experiment = {.policies = &policy,
                                   .policy_count = 1,
                                   .recovery = &met,
                                   .trials = 100000,
                                   .calls = *calls};
    evaluate_in_full(&experiment, &(Execution){.seed = 3, .threads = 1}, &both);
    remainder_free(&met);
    const double gave_up = evaluation_gave_up(&both);
    cr_assert(fabs(both.sampled.gave_up - gave_up) < 0.007, "%s on %s", spec, whole->kind->name);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const Estimate *sampled = &both.sampled.metrics[metric];
        const double margin = isnan(sampled->high) ? 0.1 * fabs(sampled->mean)
                                                   : 2.5 * (sampled->high - sampled->mean);
        cr_assert(fabs(sampled->mean - evaluation_mean(&both, metric)) <= margin + 1e-9,
                  "%s of %s on %s", metric_name(metric), spec, whole->kind->name);
    }
    if (whole->durations)
        return;
    Survival table;
    survival_build(&table, &(Mixture){&(Part){1, *whole}, 1}, calls, INFINITY);
    const Means quick = paths_means(&table, &policy, REPORT_PATHS);
    const double tolerance = isnan(both.exact.gave_up) ? 0.03 : 1e-3;
    assert_near(quick.mean[METRIC_LAG], evaluation_mean(&both, METRIC_LAG), tolerance, spec);
    assert_near(quick.mean[METRIC_RETRIES], evaluation_mean(&both, METRIC_RETRIES), tolerance,
                spec);
    cr_assert(fabs(quick.gave_up - gave_up) < tolerance / 4, "%s on %s", spec, whole->kind->name);
    survival_free(&table);
}

Test(calls, sampling_sums_and_the_table_agree_for_every_distribution)
{
    static const char *const specs[] = {"fibonacci:cap=1m",
                                        "fixed:base=7s,retries=20",
                                        "exponential:deadline=5m",
                                        "fibonacci:timeout=3s,max-time=4m",
                                        "fixed:base=9s,jitter=equal,timeout=1s,max-time=3m",
                                        "exponential:jitter=full,retries=9",
                                        "fixed:jitter=decorrelated,cap=1m,deadline=4m"};
    static const Calls calls[] = {{2, 0, 0}, {0, 0, 0.99}, {0.5, 0.3, 0.7}};
    static const double durations[] = {20, 60, 60, 120, 900};
    const Recovery history = recovery_of_history(durations, COUNT_OF(durations), 60);
    for (size_t i = 0; i < COUNT_OF(specs) * COUNT_OF(calls); i++) {
        assert_methods_agree(specs[i / COUNT_OF(calls)], &history, &calls[i % COUNT_OF(calls)]);
        for (const Distribution *const *kind = DISTRIBUTIONS; *kind; kind++) {
            const Recovery recovery =
                recovery_of(*kind == &PARETO ? "pareto:shape=4.5,min=30s" : (*kind)->example);
            assert_methods_agree(specs[i / COUNT_OF(calls)], &recovery,
                                 &calls[i % COUNT_OF(calls)]);
        }
    }
}

/* T is uniform on 0 to 40 s. With 4 s attempts, retries start at 6, 16, 26 and 36 s. */
Test(calls, a_timeout_is_the_attempt_time_and_max_time_counts_the_first_attempt)
{
    static const struct {
        const char *policy;
        double attempt_time, gave_up, retries;
    } cases[] = {
        {"fixed:base=6s,timeout=4s", 0, 0, (6 + 2 * 10 + 3 * 10 + 4 * 10 + 5 * 4) / 40.0},
        {"fixed:base=6s,timeout=4s,max-time=31s", 0, 14 / 40.0, (6 + 2 * 10 + 3 * 10) / 26.0},
        {"fixed:base=6s,timeout=4s,max-time=30s", 0, 24 / 40.0, (6 + 2 * 10) / 16.0},
        {"fixed:base=6s,timeout=4s,max-time=30s", 9, 24 / 40.0, (6 + 2 * 10) / 16.0},
        {"fixed:base=6s,timeout=9s,max-time=30s", 4, 24 / 40.0, (6 + 2 * 10) / 16.0},
        {"fixed:base=6s,timeout=9s,max-time=30s", FAILS_AT_ONCE, 16 / 40.0, 2.5},
        {"fixed:base=6s,max-time=30s", 0, 16 / 40.0, 2.5},
    };
    const Recovery recovery = recovery_of("uniform:max=40s");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Means means =
            exact_on(cases[i].policy, recovery, (Calls){.attempt_time = cases[i].attempt_time});
        assert_near(means.gave_up, cases[i].gave_up, 1e-12, cases[i].policy);
        assert_near(means.mean[METRIC_RETRIES], cases[i].retries, 1e-12, cases[i].policy);
    }
    cr_assert_eq(exact_on("fixed:timeout=5s,max-time=2s", recovery, (Calls){0}).gave_up, 1);
}
