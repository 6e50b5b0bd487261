#include "sim/client/evaluate.h"
#include "sim/client/monte_carlo.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SEEDS = 200 };

typedef struct {
    const char *policies[2], *recovery;
    uint64_t trials;
} Case;

typedef struct {
    int printed, missed;
} Score;

static void score(Score *score, const Estimate *estimate, double truth)
{
    const double rounding = 1e-9 * fabs(truth) + 1e-12;
    score->printed += !isnan(estimate->low);
    score->missed += truth < estimate->low - rounding || truth > estimate->high + rounding;
}

/* Returns how many intervals were printed. */
static int assert_coverage(const Case *c)
{
    const fibretry_policy policies[] = {policy_of(c->policies[0]), policy_of(c->policies[1])};
    const Recovery recovery = recovery_of(c->recovery);
    Means exact[2];
    for (size_t p = 0; p < 2; p++)
        exact[p] = exact_means(&policies[p], &recovery, &(Calls){0});
    Score scores[METRIC_COUNT][3] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Sampled results[2];
        monte_carlo_run(&(Experiment){.policies = policies,
                                      .policy_count = 2,
                                      .recovery = &recovery,
                                      .trials = c->trials},
                        &(Execution){.seed = seed << 32, .threads = 1}, results);
        for (Metric m = 0; m < METRIC_COUNT; m++) {
            for (size_t p = 0; p < 2; p++) {
                cr_assert_not(results[p].metrics[m].low < 0);
                score(&scores[m][p], &results[p].metrics[m], exact[p].mean[m]);
            }
            if (exact[0].gave_up == exact[1].gave_up)
                score(&scores[m][2], &results[1].differences[m],
                      exact[1].mean[m] - exact[0].mean[m]);
        }
    }
    int printed = 0;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        for (size_t i = 0; i < 3; i++) {
            const Score *s = &scores[m][i];
            cr_expect_leq(s->missed, 0.06 * s->printed + 3 * sqrt(0.05 * s->printed),
                          "%s %zu on %s: %d of %d missed", metric_name(m), i, c->recovery,
                          s->missed, s->printed);
            printed += s->printed;
        }
    }
    return printed;
}

Test(coverage, a_printed_interval_covers_the_exact_mean)
{
    static const Case cases[] = {
        {{"fixed:base=10s", "fibonacci"}, "lognormal:median=1m,sigma=5", 3000},
        {{"fixed:base=10s", "exponential:cap=none"}, "lognormal:median=1m,sigma=2", 3000},
        {{"fixed:base=10s", "linear"}, "weibull:shape=0.1,scale=1m", 3000},
        {{"fixed:base=10s", "fibonacci"}, "pareto:shape=2.1,min=1m", 3000},
        {{"fixed:base=10s", "fibonacci"}, "github-incidents", 3000},
        {{"fixed:base=10s", "fibonacci"}, "exponential:mean=5m", 200},
        {{"fixed:base=10s", "fixed:base=10.0001s"}, "uniform:max=1m", 3000},
        {{"fixed:base=10s", "list:delays=10s/10d"}, "uniform:max=10.001s", 3000},
        {{"fibonacci:cap=30s", "fibonacci:cap=60s"}, "exponential:mean=10s", 3000},
        {{"fibonacci:retries=2", "fixed:base=10s"}, "exponential:mean=20m", 3000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_gt(assert_coverage(&cases[i]), 0, "%s", cases[i].recovery);
}

Test(coverage, few_trials_have_no_interval_and_enough_have_all)
{
    Case c = {{"fibonacci", "exponential"}, "uniform:max=10m", 5};
    cr_assert_eq(assert_coverage(&c), 0);
    c.trials = 1000;
    cr_assert_eq(assert_coverage(&c), 3 * METRIC_COUNT * SEEDS);
}

static Sampled sample(const char *policy_spec, const char *recovery_spec)
{
    const fibretry_policy policy = policy_of(policy_spec);
    const Recovery recovery = recovery_of(recovery_spec);
    Sampled result;
    monte_carlo_run(
        &(Experiment){
            .policies = &policy, .policy_count = 1, .recovery = &recovery, .trials = 2000},
        &(Execution){.seed = 1, .threads = 1}, &result);
    return result;
}

Test(coverage, only_a_constant_has_an_interval_of_no_width)
{
    cr_assert_eq(sample("fibonacci", "constant:time=10s").metrics[METRIC_RETRIES].low, 5);
    cr_assert(isnan(sample("fixed:base=1m", "exponential:mean=4s").metrics[METRIC_RETRIES].low));
    cr_assert(isnan(sample("fixed:jitter=full", "constant:time=1us").metrics[METRIC_RETRIES].low));
}

Test(coverage, jitter_is_judged_too)
{
    const Sampled heavy = sample("fixed:base=1h,jitter=full", "lognormal:median=1m,sigma=3");
    cr_assert(isnan(heavy.metrics[METRIC_COST].low) && heavy.metrics[METRIC_LAG].low > 0);
    const Sampled light = sample("fibonacci:jitter=full", "uniform:max=10m");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        cr_assert_gt(light.metrics[metric].low, 0);
}
