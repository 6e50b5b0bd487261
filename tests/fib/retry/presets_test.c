#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

/* From each library's code, at the version that its preset names. The last delay repeats. */
static const struct {
    const char *name;
    int64_t retries;   /* -1 for no limit */
    double deadline_s; /* likewise */
    const char *delays_s;
} LIBRARIES[] = {
    {"grpc", -1, -1,
     "1 1.6 2.56 4.096 6.5536 10.48576 16.777216 26.8435456 42.94967296 68.71947674 109.9511628 "
     "120"},
    {"aws-standard", 2, -1, "1 2 4 8 16 20"},
    {"cenkalti", -1, 900,
     "0.5 0.75 1.125 1.6875 2.53125 3.796875 5.6953125 8.54296875 12.814453125 19.221679687 "
     "28.83251953 43.248779295 60"},
    {"kubelet", -1, -1, "10 20 40 80 160 300"},
    {"curl", -1, -1, "1 2 4 8 16 32 64 128 256 512 600"},
    {"sidekiq", 25, -1,
     "15 16 31 96 271 640 1311 2416 4111 6576 10015 14656 20751 28576 38431 50640 65551 83536 "
     "104991 130336 160015 194496 234271 279856 331791"},
    {"envoy", 1, -1, "0.025 0.05 0.1 0.2 0.25"},
    {"linux-tcp", 15, 924.6, "0.2 0.4 0.8 1.6 3.2 6.4 12.8 25.6 51.2 102.4 120"},
    {"polly", 3, -1, "2"},
    {"tenacity-exponential", -1, -1,
     "1 2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768 65536 131072 262144 524288 "
     "1048576 2097152 4194304 8388608 16777216"},
    {"npm-retry", 10, -1,
     "1 2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768 65536 131072 262144 524288 "
     "1048576 2097152 4194304 8388608 16777216"},
    {"npm-backoff-fibonacci", -1, -1, "0.1 0.1 0.2 0.3 0.5 0.8 1.3 2.1 3.4 5.5 8.9 10"},
    {"python-backoff-fibo", -1, -1,
     "1 1 2 3 5 8 13 21 34 55 89 144 233 377 610 987 1597 2584 4181 6765 10946 17711 28657 46368 "
     "75025"},
    {"backon-fibonacci", 3, -1, "1 1 2 3 5 8 13 21 34 55 89"},
    {"fbnotify", -1, -1, "2 3 5 8 13 21 34 55 89 144 233 377 610 987 1597 2584 4181"},
    {"grpc-retry", 3, -1, "0.1 0.2 0.4 0.8 1"},
    {"aws-legacy", 4, -1,
     "1 2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768 65536 131072 262144 524288 "
     "1048576 2097152 4194304 8388608 16777216"},
    {"aws-2026", 2, -1, "0.05 0.1 0.2 0.4 0.8 1.6 3.2 6.4 12.8 20"},
    {"temporal", -1, -1, "1 2 4 8 16 32 64 100"},
    {"celery", 3, -1, "180"},
    {"istio", 2, -1, "0.025 0.05 0.1 0.2 0.25"},
};

Test(presets, have_their_libraries_delays_and_limits)
{
    cr_assert_null(fibretry_preset_at(COUNT_OF(LIBRARIES)));
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        const fibretry_policy policy = policy_of(LIBRARIES[i].name);
        const double deadline = LIBRARIES[i].deadline_s;
        cr_assert_eq(policy.retries, (uint64_t)LIBRARIES[i].retries, "%s", LIBRARIES[i].name);
        cr_assert_eq(policy.deadline_ns, deadline < 0 ? FIBRETRY_NEVER : llround(deadline * 1e9));
        cr_assert(policy.timeout_ns == FIBRETRY_NEVER && policy.max_time_ns == FIBRETRY_NEVER &&
                  policy.budget == FIBRETRY_BUDGET_NONE && policy.breaker_percent == 0);
        const char *text = LIBRARIES[i].delays_s;
        double seconds = 0;
        for (uint64_t retry = 1; retry <= 25; retry++) {
            char *end = NULL;
            seconds = *text ? strtod(text, &end) : seconds;
            text = end ? end : text;
            assert_near((double)fibretry_nominal_delay(&policy, retry) / 1e9, seconds, 1e-9,
                        LIBRARIES[i].name);
        }
    }
}

Test(presets, peak_where_their_libraries_do)
{
    const fibretry_policy grpc = policy_of("grpc");
    const fibretry_policy cenkalti = policy_of("cenkalti");
    cr_assert_eq(fibretry_delay_window(&grpc, 99).high_ns, 144 * SECOND);
    cr_assert_eq(fibretry_delay_window(&cenkalti, 99).high_ns, 90 * SECOND);
}

Test(presets, take_overrides)
{
    static const char *const cases[][2] = {
        {"Kubelet:cap=10m", "exponential:base=10s,cap=10m"},
        {"aws-standard:retries=none,jitter=none", "exponential:cap=20s"},
        {"sidekiq:delays=1/2", "list:delays=1s/2s,retries=25"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fibretry_policy policy = policy_of(cases[i][0]);
        char spec[128];
        fibretry_policy_format(&policy, spec, sizeof spec);
        cr_assert_str_eq(spec, cases[i][1]);
    }
}

Test(presets, sidekiq_follows_its_formula_for_any_count_and_needs_no_storage)
{
    fibretry_policy policy;
    cr_assert_eq(fibretry_policy_parse(&policy, "sidekiq:retries=30", NULL, 0, NULL), FIBRETRY_OK);
    double days = 0;
    for (uint64_t retry = 1; retry <= 30; retry++)
        days += (double)fibretry_nominal_delay(&policy, retry) / 86400e9;
    assert_near(days, 51.7, 0.001, "days");

    policy = policy_of("sidekiq:retries=none");
    for (int64_t k = 1; k <= 400; k++) {
        const int64_t seconds = (k - 1) * (k - 1) * (k - 1) * (k - 1) + 15;
        cr_assert_eq(fibretry_nominal_delay(&policy, k),
                     seconds <= INT64_MAX / SECOND ? seconds * SECOND : INT64_MAX);
    }
}
