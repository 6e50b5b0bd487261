#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <gmp.h>
#include <math.h>

Test(delay, families_follow_their_definitions)
{
    static const struct {
        const char *spec;
        double seconds[7];
    } cases[] = {
        {"fixed:base=10s", {10, 10, 10, 10, 10, 10, 10}},
        {"linear:base=2s,cap=11s", {2, 4, 6, 8, 10, 11, 11}},
        {"exponential:factor=1.5", {1, 1.5, 2.25, 3.375, 5.0625, 7.59375, 11.390625}},
        {"fibonacci", {1, 1, 2, 3, 5, 8, 13}},
        {"fibonacci:start=3,base=0.5", {1, 1.5, 2.5, 4, 6.5, 10.5, 17}},
        {"list:delays=3/1/9/2,cap=5", {3, 1, 5, 2, 2, 2, 2}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fibretry_policy policy = policy_of(cases[i].spec);
        for (uint64_t k = 1; k <= 7; k++)
            cr_assert_eq(fibretry_nominal_delay(&policy, k), llround(cases[i].seconds[k - 1] * 1e9),
                         "%s", cases[i].spec);
    }
}

Test(delay, fibonacci_agrees_with_gmp_until_it_saturates)
{
    const fibretry_policy policy = policy_of("fibonacci:base=1ns,cap=none");
    mpz_t exact;
    mpz_init(exact);
    for (unsigned long k = 1; k <= 100; k++) {
        mpz_fib_ui(exact, k);
        cr_assert_eq(fibretry_nominal_delay(&policy, k),
                     mpz_fits_slong_p(exact) ? mpz_get_si(exact) : INT64_MAX);
    }
    mpz_clear(exact);
}

Test(delay, slow_growth_agrees_with_pow)
{
    const fibretry_policy policy = policy_of("exponential:factor=1.00001,cap=none");
    for (uint64_t k = 1; k < 2000000; k += k / 2 + 1)
        assert_near((double)fibretry_nominal_delay(&policy, k), 1e9 * pow(1.00001, (double)(k - 1)),
                    1e-9, "delay");
}

Test(delay, jitter_is_uniform_on_its_window)
{
    static const struct {
        const char *spec;
        double low, high;
    } cases[] = {
        {"fixed:base=8s,jitter=full", 0, 8},
        {"fixed:base=8s,jitter=equal", 4, 8},
        {"fixed:base=8s,jitter=25%", 6, 10},
        {"fixed:base=8s,cap=9s,jitter=25%", 6, 9},
        {"fixed:base=8s,cap=9s,jitter=25%,overshoot=yes", 6, 10},
        {"fixed:base=8s,jitter=decorrelated", 8, 24},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fibretry_policy policy = policy_of(cases[i].spec);
        const fibretry_window window = fibretry_delay_window(&policy, 1);
        cr_assert(window.low_ns == llround(cases[i].low * 1e9) &&
                  window.high_ns == llround(cases[i].high * 1e9));
        int tenths[10] = {0};
        for (uint64_t seed = 0; seed < 10000; seed++) {
            fibretry_backoff backoff;
            int64_t delay = 0;
            fibretry_backoff_init(&backoff, &policy, seed);
            fibretry_backoff_next(&backoff, 0, &delay);
            tenths[(delay - window.low_ns) * 10 / (window.high_ns - window.low_ns + 1)]++;
        }
        for (int tenth = 0; tenth < 10; tenth++)
            assert_near(tenths[tenth], 1000, 0.13, cases[i].spec);
    }
}

Test(delay, any_backoff_stays_in_its_windows)
{
    Random random = random_stream(3, STREAM_JITTER, 0);
    for (int i = 0; i < 3000; i++) {
        const fibretry_policy policy = any_policy(&random);
        fibretry_backoff backoff;
        cr_assert_eq(fibretry_backoff_init(&backoff, &policy, i), FIBRETRY_OK);
        bool ok = true;
        for (uint64_t k = 1; k <= 150; k++) {
            int64_t delay = -1;
            fibretry_backoff_next(&backoff, 0, &delay);
            const fibretry_window window = fibretry_delay_window(&policy, k);
            ok = ok && 0 <= window.low_ns && window.low_ns <= delay && delay <= window.high_ns &&
                 (policy.overshoot || delay <= policy.cap_ns);
        }
        cr_assert(ok, "policy %d", i);
    }
}

Test(delay, steady_retry_is_where_change_ends)
{
    static const struct {
        const char *spec;
        uint64_t steady;
    } cases[] = {{"fixed", 1},
                 {"fibonacci:cap=60s", 11},
                 {"exponential", 13},
                 {"exponential:factor=1", 1},
                 {"linear:base=0", 1},
                 {"linear", 3600},
                 {"list:delays=5/1/5/5", 3},
                 {"fixed:jitter=decorrelated,cap=27s", 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fibretry_policy policy = policy_of(cases[i].spec);
        cr_assert_eq(fibretry_steady_retry(&policy), cases[i].steady, "%s", cases[i].spec);
    }
}

Test(delay, a_hand_made_policy_is_checked)
{
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_EXPONENTIAL);
    fibretry_backoff backoff;
    policy.factor = NAN;
    cr_assert_eq(fibretry_backoff_init(&backoff, &policy, 1), FIBRETRY_INVALID);
    policy = fibretry_policy_of(FIBRETRY_LIST);
    policy.delay_count = 0;
    cr_assert_eq(fibretry_backoff_init(&backoff, &policy, 1), FIBRETRY_INVALID);
}

Test(delay, once_spreads_the_first_delay_alone_and_again_after_a_reset)
{
    const fibretry_policy policy = policy_of("fixed:base=10s,jitter=once");
    cr_assert_eq(fibretry_steady_retry(&policy), 2);
    fibretry_backoff backoff;
    fibretry_backoff_init(&backoff, &policy, 1);
    double sum = 0;
    for (int i = 0; i < 10000; i++) {
        int64_t first = 0;
        int64_t second = 0;
        fibretry_backoff_next(&backoff, 0, &first);
        fibretry_backoff_next(&backoff, 0, &second);
        fibretry_backoff_reset(&backoff);
        cr_assert(first >= 0 && first <= 10 * SECOND && second == 10 * SECOND);
        sum += (double)first;
    }
    assert_near(sum / 10000, 5e9, 0.02, "the mean first delay");
}
