#include "sim/client/evaluate.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <gsl/gsl_sf_zeta.h>
#include <math.h>

static Means exact_on(const char *policy_spec, Recovery recovery)
{
    const fibretry_policy policy = policy_of(policy_spec);
    return exact_means(&policy, &recovery, &(Calls){0});
}

static Means exact(const char *policy, const char *recovery)
{
    return exact_on(policy, recovery_of(recovery));
}

Test(exact, known_values)
{
    static const struct {
        const char *policy, *recovery;
        double means[METRIC_COUNT];
    } cases[] = {
        {"fibonacci", "uniform:max=600", {1767.3067, 861.81, 905.49, 11.38, 73.1333}},
        {"exponential", "uniform:max=600", {2021.6417, 697.10, 1324.55, 8.3117, 142.1633}},
        {"fixed:base=10", "uniform:max=600", {305, 152.5, 152.5, 30.5, 5}},
        {"fibonacci", "exponential:mean=300", {1911.3076, NAN, NAN, 10.8686, 85.5833}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Means means = exact(cases[i].policy, cases[i].recovery);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            if (!isnan(cases[i].means[metric]))
                assert_near(means.mean[metric], cases[i].means[metric], 1e-5, metric_name(metric));
    }
}

/* N is geometric, and independent of the lag. */
Test(exact, fixed_on_exponential_at_any_fineness)
{
    static const char *const specs[] = {"fixed:base=1h", "fixed:base=1s", "fixed:base=100ms",
                                        "fixed:base=1ms", "fixed:base=1ns"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        const double delay = (double)policy_of(specs[i]).base_ns / 1e9;
        const double x = delay / 300;
        const double retries = -1 / expm1(-x);
        const double lag = x < 1e-4 ? delay * (0.5 + x / 12) : delay * retries - 300;
        const Means means = exact(specs[i], "exponential:mean=300");
        assert_near(means.mean[METRIC_RETRIES], retries, 1e-10, specs[i]);
        assert_near(means.mean[METRIC_LAG], lag, 1e-8, specs[i]);
        assert_near(means.mean[METRIC_COST_LAG], retries * lag, 1e-8, specs[i]);
    }
}

/* E[N] = the sum of P(T > k), which is 1 + zeta(shape). */
Test(exact, a_heavy_tail_is_summed_to_its_end)
{
    const Means means = exact("fixed", "pareto:shape=1.1,min=1");
    assert_near(means.mean[METRIC_RETRIES], 1 + gsl_sf_zeta(1.1), 1e-10, "retries");
    assert_near(means.mean[METRIC_LAG], 1 + gsl_sf_zeta(1.1) - 11, 1e-8, "lag");

    const Means endless = exact("fibonacci", "pareto:shape=0.9,min=1");
    cr_assert(isinf(endless.mean[METRIC_COST]) && isinf(endless.mean[METRIC_RETRIES]));
    cr_assert(endless.mean[METRIC_LAG] > 0 && endless.mean[METRIC_LAG] < 3600);
    cr_assert(isfinite(exact("fibonacci:retries=9", "pareto:shape=0.9,min=1").mean[METRIC_COST]));
}

Test(exact, delays_add_without_drift)
{
    const Means means = exact("fixed:base=100ms", "constant:time=1s");
    cr_assert(means.mean[METRIC_RETRIES] == 10 && means.mean[METRIC_LAG] == 0);
    cr_assert_eq(exact("linear:base=0.1", "constant:time=0.3").mean[METRIC_RETRIES], 2);
    cr_assert_eq(exact("fixed:base=1ms", "constant:time=16.001").mean[METRIC_RETRIES], 16001);
}

Test(exact, limits_leave_out_the_outages_that_are_lost)
{
    static const char *const specs[] = {"fixed:base=10,retries=3", "fixed:base=10,deadline=30",
                                        "fixed:base=10,deadline=39",
                                        "list:delays=10/10/10/0,retries=9"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        const Means means = exact(specs[i], "uniform:max=100");
        assert_near(means.gave_up, 0.7, 1e-12, specs[i]);
        assert_near(means.mean[METRIC_RETRIES], 2, 1e-12, specs[i]);
    }
    const Means never = exact("fibonacci:retries=0", "uniform:max=100");
    cr_assert(never.gave_up == 1 && isnan(never.mean[METRIC_COST]));
}

Test(exact, a_history_is_spread_over_its_resolution)
{
    static const double minutes[] = {60, 180, 180, 7200};
    const Means spread = exact_on("fixed:base=60", recovery_of_history(minutes, 4, 60));
    assert_near(spread.mean[METRIC_LAG], 30, 1e-12, "lag");
    assert_near(spread.mean[METRIC_RETRIES], 127.0 / 4 + 0.5, 1e-12, "retries");
    cr_assert_eq(exact_on("fixed:base=60", recovery_of_history(minutes, 4, 0)).mean[METRIC_LAG], 0);
}

Test(exact, tiny_delays_far_from_zero)
{
    assert_near(exact("fixed:base=1ns", "uniform:min=1000,max=2000").mean[METRIC_LAG], 0.5e-9, 1e-6,
                "lag");
    assert_near(exact("fixed:base=1ns", "uniform:min=100d,max=200d").mean[METRIC_COST], 150 * 86400,
                1e-9, "cost");
}

Test(exact, jitter_has_none_unless_it_is_empty)
{
    cr_assert(isnan(exact("fibonacci:jitter=full", "uniform:max=600").mean[METRIC_COST]));
    assert_near(exact("fibonacci:jitter=0%", "uniform:max=600").mean[METRIC_RETRIES], 11.38, 1e-12,
                "retries");
}
