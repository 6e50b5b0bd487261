#include "tests/support/same_policy.h"
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <string.h>

Test(spec, prints_in_one_standard_way)
{
    static const char *const cases[][2] = {
        {" Fibonacci : CAP = 60s , Jitter = FULL ", "fibonacci:cap=1m,jitter=full"},
        {"exponential:factor=2,base=1,cap=1h", "exponential"},
        {"exponential:factor=1.6,base=0.25ms", "exponential:base=250us,factor=1.6"},
        {"linear:base=1h30m", "linear:base=90m"},
        {"linear:cap=none,retries=1e3,deadline=2d", "linear:cap=none,retries=1000,deadline=2d"},
        {"fixed:base=19.355,retries=none", "fixed:base=19.355s"},
        {"fixed:jitter=12.5%,overshoot=yes", "fixed:jitter=12.5%,overshoot=yes"},
        {"list", "list:delays=1s/5s/30s"},
        {"list:delays=0 / 1.5s/50us", "list:delays=0s/1.5s/50us"},
        {"envoy:Max-Time=8,timeout=3000ms",
         "exponential:base=25ms,cap=250ms,jitter=full,retries=1,timeout=3s,max-time=8s"},
        {"fixed:timeout=none,max-time=none,budget=none,breaker=none", "fixed"},
        {"fixed:burst=10,budget=10%", "fixed:budget=10%"},
        {"fixed:budget=AWS,burst=500", "fixed:budget=aws"},
        {"fixed:budget=aws-2026,burst=10", "fixed:budget=aws-2026,burst=10"},
        {"fixed:token-ratio=0.5,budget=grpc", "fixed:budget=grpc,token-ratio=0.5"},
        {"fixed:breaker=50%,breaker-window=100,breaker-open=60",
         "fixed:breaker=50%,breaker-open=1m"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fibretry_policy policy = policy_of(cases[i][0]);
        char spec[128];
        cr_assert_eq(fibretry_policy_format(&policy, spec, sizeof spec), strlen(cases[i][1]));
        cr_assert_str_eq(spec, cases[i][1]);
    }
}

Test(spec, default_cap_follows_growth)
{
    cr_assert_eq(policy_of("fibonacci").cap_ns, 3600 * SECOND);
    cr_assert_eq(policy_of("linear:base=2h").cap_ns, 7200 * SECOND);
    cr_assert_eq(policy_of("fixed:jitter=decorrelated").cap_ns, 3600 * SECOND);
    cr_assert_eq(policy_of("fixed").cap_ns, FIBRETRY_NEVER);
    cr_assert_eq(policy_of("list:delays=1s/2d").cap_ns, FIBRETRY_NEVER);
}

Test(spec, any_policy_survives_printing_and_parsing)
{
    Random random = random_stream(1, STREAM_JITTER, 0);
    for (int i = 0; i < 20000; i++) {
        const fibretry_policy policy = any_client(&random);
        char spec[512];
        fibretry_policy_format(&policy, spec, sizeof spec);
        const fibretry_policy parsed = policy_of(spec);
        cr_assert(same_policy(&policy, &parsed), "%s", spec);
    }
}

Test(spec, errors_name_the_value_and_the_remedy)
{
    static const char *const cases[][2] = {
        {"fibonaci", "did you mean fibonacci?"},
        {"", "choose fixed"},
        {"fixed:bse=1s", "did you mean base?"},
        {"fixed:factor=2", "fixed has no key 'factor'"},
        {"list:base=1s", "it takes delays"},
        {"fixed:base", "not key=value"},
        {"fixed:base=1s,base=2s", "twice"},
        {"fixed:base=-1s", "negative"},
        {"fixed:base=nan", "not a duration"},
        {"fixed:base=1e30", "292 years"},
        {"fixed:base=2m,cap=1m", "cap 1m is below base 2m"},
        {"exponential:factor=0.5", "1 or more"},
        {"exponential:factor=inf", "not a number"},
        {"fibonacci:start=0", "1 or more"},
        {"fixed:jitter=101%", "100%"},
        {"fixed:jitter=0.2", "such as 20%"},
        {"fixed:retries=1.5", "whole number"},
        {"list:delays=1s//2s", "delays ''"},
        {"list:delays=1s/soon", "'soon'"},
        {"fixed:maxtime=1s", "did you mean max-time?"},
        {"fixed:timeout=0", "timeout 0 is out of range"},
        {"fixed:max-time=0", "max-time 0 is out of range"},
        {"fixed:budget=0.1", "such as 10%"},
        {"fixed:budget=%", "not a number"},
        {"fixed:burst=5", "needs a budget"},
        {"fixed:budget=10%,burst=0.5", "1 or more"},
        {"fixed:budget=10%,token-ratio=0.2", "budget=grpc"},
        {"fixed:budget=grpc,token-ratio=0", "more than 0"},
        {"fixed:breaker=0%", "like 50%"},
        {"fixed:breaker=0.5", "like 50%"},
        {"fixed:breaker=101%", "up to 100%"},
        {"fixed:breaker-open=1s", "breaker=50%"},
        {"fixed:breaker-window=100", "needs a breaker"},
        {"fixed:breaker=50%,breaker-window=0", "1 to 1024"},
        {"fixed:breaker=50%,breaker-window=1025", "1 to 1024"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fibretry_policy policy = {.start = 42};
        fibretry_error error;
        int64_t storage[4] = {7};
        cr_assert_eq(fibretry_policy_parse(&policy, cases[i][0], storage, 4, &error),
                     FIBRETRY_INVALID, "%s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
        cr_assert(policy.start == 42 && storage[0] == 7);
    }
}

Test(spec, a_list_needs_room)
{
    fibretry_policy policy;
    int64_t storage[3];
    cr_assert_eq(fibretry_storage_needed("list:delays=1/2/3"), 3);
    cr_assert_eq(fibretry_storage_needed("fibonacci"), 0);
    cr_assert_eq(fibretry_policy_parse(&policy, "list:delays=1/2/3", storage, 2, NULL),
                 FIBRETRY_NO_ROOM);
    cr_assert_eq(fibretry_policy_parse(&policy, "list:delays=1/2/3", storage, 3, NULL),
                 FIBRETRY_OK);
    cr_assert(policy.delays_ns == storage && storage[2] == 3 * SECOND);

    char cut[6];
    cr_assert_eq(fibretry_policy_format(&policy, cut, sizeof cut), strlen("list:delays=1s/2s/3s"));
    cr_assert_str_eq(cut, "list:");
}

Test(spec, a_damaged_spec_is_refused_or_gives_a_valid_policy)
{
    static const char damage[] = ":,=/%.-e0 9\xff";
    Random random = random_stream(2, STREAM_JITTER, 0);
    for (int i = 0; i < 20000; i++) {
        fibretry_policy policy = any_client(&random);
        char spec[512];
        const size_t length = fibretry_policy_format(&policy, spec, sizeof spec);
        spec[random_bits(&random) % length] = damage[random_bits(&random) % sizeof damage];
        int64_t storage[16];
        fibretry_error error = {""};
        if (fibretry_policy_parse(&policy, spec, storage, 16, &error) == FIBRETRY_OK)
            cr_assert_eq(fibretry_policy_check(&policy, NULL), FIBRETRY_OK, "%s", spec);
        else
            cr_assert_str_not_empty(error.message, "%s", spec);
    }
}
