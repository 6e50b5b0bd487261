#include "sim/compare/sweeps.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

Test(sweeps, follow_the_closed_forms)
{
    const Policy policy = {.rule = policy_of("fixed:base=10s")};
    const Scenario scenario = {.name = "", .recovery = recovery_of("exponential:mean=300")};
    const Comparison comparison = {
        .policies = &policy, .policy_count = 1, .scenarios = &scenario, .scenario_count = 1};
    Curves *curves = curves_trace(&comparison, &(Execution){.threads = 1});

    const Sweep *sweep = &curves->scenarios[0].by_base[1];
    cr_assert(SWEPT_FAMILY[1] == FIBRETRY_FIXED && sweep->count > 100);
    for (const SweepPoint *point = sweep->points; point < sweep->points + sweep->count; point++)
        assert_near(point->means.mean[METRIC_RETRIES], -1 / expm1(-point->x / 300), 1e-7, "base");

    sweep = &curves->scenarios[0].by_factor;
    cr_assert_eq(sweep->points[38].x, 2);
    double retries = 0; /* the sum of P(T > t(k)), with t(k) = 2^k - 1 */
    for (int k = 0; k <= 12; k++)
        retries += exp((1 - ldexp(1, k)) / 300);
    assert_near(sweep->points[38].means.mean[METRIC_RETRIES], retries, 1e-9, "factor");

    Sweep by_range;
    sweep_range(&by_range, &policy.rule);
    sweep = &by_range;
    cr_assert_eq(sweep->count, SWEEP_POINTS);
    for (const SweepPoint *point = sweep->points; point < sweep->points + sweep->count; point++) {
        const double whole = floor(point->x / 10); /* intervals, of which the kth costs 10 k */
        const double sum = 50 * whole * (whole + 1) + 10 * (whole + 1) * (point->x - 10 * whole);
        assert_near(point->means.mean[METRIC_COST], sum / point->x, 1e-12, "range");
    }

    assert_near(sweep->points[SWEEP_POINTS - 1].x, 600, 0, "widest range");
    g_free(curves);
}
