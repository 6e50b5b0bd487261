#include "sim/client/evaluate.h"
#include "sim/client/monte_carlo.h"
#include "sim/model/distribution.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static void run(Experiment experiment, uint64_t seed, size_t threads, Sampled *results)
{
    monte_carlo_run(&experiment, &(Execution){.seed = seed, .threads = threads}, results);
}

static Sampled sample(const char *policy_spec, Recovery recovery, uint64_t trials, uint64_t seed)
{
    const fibretry_policy policy = policy_of(policy_spec);
    Sampled result;
    run(
        (Experiment){
            .policies = &policy, .policy_count = 1, .recovery = &recovery, .trials = trials},
        seed, 1, &result);
    return result;
}

static void assert_agrees_with_exact(Recovery recovery)
{
    static const char *const specs[] = {"fibonacci", "fixed:base=10ms", "exponential:cap=none",
                                        "linear:base=3s,deadline=4m"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        const fibretry_policy policy = policy_of(specs[i]);
        const Sampled sampled = sample(specs[i], recovery, 200000, 1);
        const Means exact = exact_means(&policy, &recovery, &(Calls){0});
        cr_assert_float_eq(sampled.gave_up, exact.gave_up, 0.005);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            const Estimate *estimate = &sampled.metrics[metric];
            const double allowed = 2.3 * (estimate->high - estimate->mean) + 1e-9 * estimate->mean;
            cr_assert_leq(fabs(estimate->mean - exact.mean[metric]), allowed, "%s of %s on %s",
                          metric_name(metric), specs[i], recovery.kind->name);
        }
    }
}

Test(monte_carlo, agrees_with_the_exact_means_for_every_distribution)
{
    static const double durations[] = {20, 60, 60, 200, 3000};
    for (const Distribution *const *kind = DISTRIBUTIONS; *kind; kind++)
        assert_agrees_with_exact(recovery_of((*kind)->example));
    assert_agrees_with_exact(recovery_of_history(durations, COUNT_OF(durations), 60));
    assert_agrees_with_exact(recovery_of_history(durations, COUNT_OF(durations), 0));
}

Test(monte_carlo, known_values_with_jitter)
{
    const Sampled full =
        sample("fibonacci:jitter=full", recovery_of("uniform:max=600"), 1000000, 1);
    assert_near(full.metrics[METRIC_RETRIES].mean, 12.93, 0.001, "retries");
    assert_near(full.metrics[METRIC_LAG].mean, 124.1, 0.005, "lag");
    assert_near(full.metrics[METRIC_COST].mean, 2832, 0.005, "cost");
    const Sampled equal =
        sample("fibonacci:jitter=equal", recovery_of("uniform:max=600"), 1000000, 1);
    assert_near(equal.metrics[METRIC_RETRIES].mean, 12.02, 0.001, "retries");
    assert_near(equal.metrics[METRIC_LAG].mean, 91.8, 0.005, "lag");
    assert_near(equal.metrics[METRIC_COST].mean, 2005, 0.005, "cost");
}

Test(monte_carlo, intervals_cover_95_percent_of_the_time)
{
    enum { RUNS = 1000 };
    const fibretry_policy policies[] = {policy_of("fibonacci"), policy_of("exponential")};
    const Recovery recovery = recovery_of("uniform:max=600");
    int covered = 0;
    int difference_covered = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        Sampled results[2];
        run(
            (Experiment){
                .policies = policies, .policy_count = 2, .recovery = &recovery, .trials = 1000},
            seed << 32, 1, results);
        const Estimate *cost = &results[0].metrics[METRIC_COST];
        const Estimate *difference = &results[1].differences[METRIC_COST];
        covered += cost->low <= 1767.3067 && 1767.3067 <= cost->high;
        difference_covered += difference->low <= 254.335 && 254.335 <= difference->high;
    }
    assert_near(covered, 0.95 * RUNS, 0.025, "means");
    assert_near(difference_covered, 0.95 * RUNS, 0.025, "differences");
}

Test(monte_carlo, shared_recovery_times_make_differences_tight)
{
    const fibretry_policy policies[] = {policy_of("fixed:base=10"), policy_of("fixed:base=11")};
    const Recovery recovery = recovery_of("exponential:mean=1h");
    Sampled results[2];
    run(
        (Experiment){
            .policies = policies, .policy_count = 2, .recovery = &recovery, .trials = 10000},
        1, 1, results);
    const Estimate *alone = &results[1].metrics[METRIC_COST];
    const Estimate *paired = &results[1].differences[METRIC_COST];
    cr_assert_lt(100 * (paired->high - paired->low), alone->high - alone->low);
}

Test(monte_carlo, quantiles_are_within_1_percent)
{
    const Sampled sampled =
        sample("fixed:base=1ms", recovery_of("exponential:mean=100"), 2000000, 1);
    for (int percent = 10; percent < 100; percent++)
        assert_near(sampled.percentiles[METRIC_COST][percent], -100 * log1p(-percent / 100.0), 0.01,
                    "cost");
    const Sampled whole = sample("fibonacci", recovery_of("uniform:max=600"), 100000, 1);
    cr_assert_eq(whole.percentiles[METRIC_RETRIES][50], 12);
    cr_assert_eq(whole.percentiles[METRIC_RETRIES][99], 13);
}

/* Retry 1 comes at time 0, too soon for any outage, and retry 2 a second later. */
Test(monte_carlo, a_retry_without_delay_counts)
{
    const fibretry_policy policy = policy_of("fixed:base=0,retries=3");
    const Recovery recovery = recovery_of("uniform:max=1ns");
    Sampled sampled;
    run((Experiment){&policy, 1, &recovery, 1000, .calls = {.attempt_time = 1}}, 1, 1, &sampled);
    cr_assert_eq(sampled.metrics[METRIC_RETRIES].mean, 2);
}

/* Jitter of under a nanosecond changes no delay, but has every trial stepped and counted. */
Test(monte_carlo, the_tally_gives_what_counting_each_trial_gives)
{
    const fibretry_policy policies[] = {policy_of("fibonacci:retries=12"),
                                        policy_of("fibonacci:retries=12,jitter=0.0000000001%")};
    const Recovery recovery = recovery_of("uniform:max=10m");
    Sampled both[2];
    run((Experiment){policies, 2, &recovery, .trials = 70001}, 1, 2, both);
    cr_assert(both[0].gave_up > 0 && both[0].gave_up == both[1].gave_up);
    cr_assert_arr_eq(both[0].percentiles, both[1].percentiles, sizeof both->percentiles);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        assert_near(both[0].metrics[metric].mean, both[1].metrics[metric].mean, 1e-12, "mean");
        assert_near(both[0].metrics[metric].high, both[1].metrics[metric].high, 1e-12, "interval");
    }
}

Test(monte_carlo, threads_change_no_bit)
{
    static const uint64_t trials[] = {2, 255, 257, 4095, 4097, 10922, 10923, 70001};
    const fibretry_policy policies[] = {policy_of("fibonacci:cap=1m"),
                                        policy_of("exponential:jitter=full,retries=9"),
                                        policy_of("fixed:jitter=decorrelated")};
    const Recovery recovery = recovery_of("lognormal:median=1m,sigma=1");
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        Sampled plain[3];
        run((Experiment){.policies = policies,
                         .policy_count = 3,
                         .recovery = &recovery,
                         .trials = trials[i]},
            9, 1, plain);
        for (size_t v = 0; v < 3; v++) {
            Sampled fast[3];
            run((Experiment){.policies = policies,
                             .policy_count = 3,
                             .recovery = &recovery,
                             .trials = trials[i]},
                9, 2 + v, fast);
            cr_assert_arr_eq(fast, plain, sizeof plain);
        }
    }
}

Test(monte_carlo, heavy_tails_get_no_confident_number)
{
    const Sampled no_mean = sample("fibonacci", recovery_of("pareto:shape=0.5,min=1"), 100000, 1);
    cr_assert(isinf(no_mean.metrics[METRIC_COST].mean) && isnan(no_mean.metrics[METRIC_COST].low));
    cr_assert(isfinite(no_mean.metrics[METRIC_LAG].high));
    const Sampled no_variance = sample("fibonacci", recovery_of("pareto:shape=1.5,min=1"), 1000, 1);
    cr_assert(isfinite(no_variance.metrics[METRIC_COST].mean));
    cr_assert(isnan(no_variance.metrics[METRIC_COST].high));

    /* Most of these outages are far beyond what a double can add a second to. */
    const Sampled far = sample("fixed:base=7s", recovery_of("pareto:shape=0.05,min=1d"), 100000, 1);
    assert_near(far.metrics[METRIC_LAG].mean, 3.5, 0.02, "lag");
}
