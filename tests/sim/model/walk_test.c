#include "sim/model/walk.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

Test(walk, visits_each_retry_until_a_limit)
{
    const fibretry_policy policy = policy_of("fibonacci:retries=4");
    Walk walk = walk_start(&policy, DELAYS_NOMINAL, 0);
    static const double times[] = {1, 2, 4, 7};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        cr_assert_eq(walk_next(&walk), FIBRETRY_RETRY);
        assert_near(walk.at_ns, times[i] * 1e9, 0, "time");
    }
    cr_assert_eq(walk_next(&walk), FIBRETRY_OUT_OF_RETRIES);
}

Test(walk, knows_the_latest_retry)
{
    static const struct {
        const char *spec;
        double seconds;
    } cases[] = {{"fibonacci:retries=4,jitter=full", 7},
                 {"exponential:deadline=20s", 15},
                 {"exponential:deadline=20s,jitter=equal", 20},
                 {"fixed:base=1ns,retries=1e12", 1000},
                 {"exponential:cap=4s,retries=5,jitter=50%,overshoot=yes", 22.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fibretry_policy policy = policy_of(cases[i].spec);
        assert_near(walk_latest_retry(&policy, 0), cases[i].seconds, 0, cases[i].spec);
    }
}

Test(walk, a_delay_starts_when_the_attempt_before_it_ends)
{
    const fibretry_policy policy = policy_of("fibonacci:deadline=13s");
    Walk walk = walk_start(&policy, DELAYS_NOMINAL, 2);
    static const double times[] = {1, 4, 8, 13};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        cr_assert_eq(walk_next(&walk), FIBRETRY_RETRY);
        assert_near(walk.at_ns, times[i] * 1e9, 0, "time");
    }
    cr_assert_eq(walk_next(&walk), FIBRETRY_PAST_DEADLINE);
}
