/*
 * With ample workers and no jitter, clients come back if and only if their last retry is after the
 * outage. So the smallest safe cap can be worked out on paper.
 */
#include "sim/fleet/study.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

/* In seconds; NaN if no cap is safe. */
static double smallest_cap(const char *spec, double outage, double horizon)
{
    const Policy policy = {.rule = policy_of(spec)};
    const Scenario scenario = {.recovery = recovery_constant(outage)};
    FleetCase fleet_case = {.policy = &policy, .clients = 5, .scenario = &scenario};
    const Fleet study = {.model = MODEL_OUTAGE,
                         .service = {.workers = 100,
                                     .service_time = 1e-6,
                                     .timeout = 1,
                                     .budget = NAN,
                                     .horizon = horizon},
                         .runs = 20};
    cr_assert(cap_search(&study, &fleet_case, &(Execution){.seed = 1, .threads = 1}, &(Error){0}));
    const double cap =
        fleet_case.capped.spec ? (double)fleet_case.capped.rule.cap_ns / SECOND : NAN;
    policy_free(&fleet_case.capped);
    return cap;
}

/* The search promises about 3%, and never an unsafe cap. */
static void assert_just_above(double cap, double least)
{
    cr_assert(least <= cap && cap <= 1.04 * least, "found %g, where %g is the least", cap, least);
}

/* For a cap from 32 s to 64 s, ten retries end at 1 + 2 + 4 + 8 + 16 + 32 + 4 × cap. */
Test(cap_search, finds_the_cap_at_which_the_retries_just_outlast_the_outage)
{
    for (int outage = 200; outage <= 310; outage += 10)
        assert_just_above(smallest_cap("exponential:retries=10", outage, 900), (outage - 63) / 4.0);
}

/* The first cap tried is 200 s. Its retries at 255 s and 455 s miss the time from 300 s to 400 s.
 */
Test(cap_search, looks_below_a_cap_that_leaves_clients_asleep)
{
    assert_just_above(smallest_cap("exponential:retries=10", 300, 100), (300 - 63) / 4.0);
}

Test(cap_search, stops_at_the_base_when_every_cap_is_safe)
{
    cr_assert_eq(smallest_cap("fibonacci:base=3s", 100, 900), 3);
}

/* Even with no cap, five retries end at 31 s. */
Test(cap_search, finds_none_when_the_policy_always_gives_up)
{
    cr_assert(isnan(smallest_cap("exponential:retries=5", 32, 900)));
}
