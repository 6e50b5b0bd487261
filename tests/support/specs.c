#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <gsl/gsl_errno.h>
#include <math.h>

enum { LONGEST_LIST = 4096 };

static int64_t *next_storage(void)
{
    static int64_t storage[16][LONGEST_LIST];
    static size_t used;
    return storage[used++ % COUNT_OF(storage)];
}

fibretry_policy policy_of(const char *spec)
{
    fibretry_policy policy;
    fibretry_error error = {""};
    const fibretry_status status =
        fibretry_policy_parse(&policy, spec, next_storage(), LONGEST_LIST, &error);
    cr_assert_eq(status, FIBRETRY_OK, "%s: %s", spec, error.message);
    return policy;
}

Recovery recovery_of(const char *spec)
{
    gsl_set_error_handler_off();
    Recovery recovery;
    Error error = {0};
    const bool parsed = recovery_parse(&recovery, spec, &error);
    cr_assert(parsed, "%s", error.message);
    return recovery;
}

static int64_t any_duration(Random *random)
{
    const uint64_t bits = random_bits(random) >> 1;
    return (int64_t)(bits >> random_bits(random) % 64);
}

static bool coin(Random *random)
{
    return random_bits(random) & 1;
}

fibretry_policy any_policy(Random *random)
{
    fibretry_policy policy = fibretry_policy_of(random_bits(random) % 5);
    policy.base_ns = any_duration(random);
    if (policy.family == FIBRETRY_LIST) {
        int64_t *delays = next_storage();
        policy.delay_count = 1 + random_bits(random) % 6;
        for (size_t i = 0; i < policy.delay_count; i++)
            delays[i] = i == 0 ? policy.base_ns : any_duration(random);
        policy.delays_ns = delays;
    }
    if (policy.family == FIBRETRY_EXPONENTIAL)
        policy.factor = 1 + pow(10, 9 * random_unit(random) - 7);
    if (policy.family == FIBRETRY_FIBONACCI)
        policy.start = 1 + random_bits(random) % (coin(random) ? 4 : 120);
    const int64_t cap = coin(random) ? any_duration(random) : FIBRETRY_NEVER;
    policy.cap_ns = cap > policy.base_ns ? cap : policy.base_ns;
    policy.jitter = random_bits(random) % 6;
    if (policy.jitter == FIBRETRY_JITTER_PERCENT)
        policy.jitter_percent = 100 * random_unit(random);
    policy.overshoot = coin(random);
    policy.retries = coin(random) ? (uint64_t)any_duration(random) : FIBRETRY_UNLIMITED;
    policy.deadline_ns = coin(random) ? any_duration(random) : FIBRETRY_NEVER;
    return policy;
}

fibretry_policy any_client(Random *random)
{
    fibretry_policy policy = any_policy(random);
    policy.timeout_ns = coin(random) ? any_duration(random) | 1 : FIBRETRY_NEVER;
    policy.max_time_ns = coin(random) ? any_duration(random) | 1 : FIBRETRY_NEVER;
    policy.budget = random_bits(random) % 5;
    if (policy.budget != FIBRETRY_BUDGET_NONE && coin(random))
        policy.burst = 1 + 999 * random_unit(random);
    if (policy.budget == FIBRETRY_BUDGET_PERCENT)
        policy.budget_percent = 200 * random_unit(random);
    if (policy.budget == FIBRETRY_BUDGET_GRPC)
        policy.token_ratio = 1 - random_unit(random);
    if (coin(random)) {
        policy.breaker_percent = 100 * (1 - random_unit(random));
        policy.breaker_window = 1 + random_bits(random) % FIBRETRY_LONGEST_WINDOW;
        policy.breaker_open_ns = any_duration(random);
    }
    return policy;
}

void assert_near(double actual, double expected, double tolerance, const char *what)
{
    if (!(actual == expected || fabs(actual - expected) <= tolerance * fabs(expected)))
        cr_assert_fail("%s: %.12g, expected %.12g", what, actual, expected);
}

Survival table_of(const char *recovery_spec)
{
    Part part = {1, recovery_of(recovery_spec)};
    Survival survival;
    survival_build(&survival, &(Mixture){&part, 1}, &(Calls){0}, INFINITY);
    return survival;
}
