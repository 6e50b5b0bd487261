/* What holds for every target. tests/clients runs the real ones. */
#include "sim/model/walk.h"
#include "sim/targets/target.h"
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

Test(targets, each_can_run_its_nearest_to_any_policy_within_the_time)
{
    for (const Target *const *target = TARGETS; *target; target++) {
        assert_contains(TARGET_NAMES, (*target)->name);
        Random random = random_stream(1, STREAM_JITTER, 0);
        for (int i = 0; i < 100; i++) {
            Export export = {any_policy(&random), i % 2 ? 2 : 0, i % 3 ? 0 : 60};
            g_autoptr(GString) spec = g_string_new("");
            policy_spell(spec, &export.policy);
            cr_assert(target_nearest(*target, &export), "%s: %s", (*target)->name, spec->str);
            cr_assert_eq(fibretry_policy_check(&export.policy, NULL), FIBRETRY_OK, "%s: %s",
                         (*target)->name, spec->str);
            cr_assert(export.max_time == 0 ||
                      walk_latest_retry(&export.policy, export.attempt_time) +
                              2 * export.attempt_time <=
                          60);
            g_autoptr(GString) out = g_string_new("");
            g_autoptr(GString) remarks = g_string_new("");
            target_write(*target, &export, out, remarks);
            cr_assert(out->len > 0 && out->str[out->len - 1] == '\n');
            assert_lacks(out->str, "nan");
            assert_contains(remarks->str, (*target)->checked);
        }
    }
}

TestSuite(export, .init = scratch_enter, .fini = scratch_leave);

Test(export, translates_counts_units_and_jitter)
{
    static const char *const cases[][2] = {
        {"exponential:retries=5 --to tenacity", "stop_after_attempt(6)"},
        {"exponential:base=200ms,jitter=equal,retries=3 --to p-retry",
         "retries: 3,\n  minTimeout: 100,"},
        {"exponential:cap=8s,jitter=full --to cenkalti", "b.MaxInterval = 4 * time.Second"},
        {"fixed:jitter=20%,retries=4 --to grpc --max-time 30s", "\"timeout\": \"30s\""},
        {"fibonacci:base=3s,cap=3s,retries=2 --to curl",
         "--retry 2 --retry-connrefused --retry-delay 3\n"},
        {"exponential:base=25ms,cap=2s,jitter=full,retries=9 --to envoy",
         "base_interval: 0.025s\n    max_interval: 2s"},
        {"exponential:jitter=equal,retries=3 --to resilience4j",
         "maxAttempts: 4\n        waitDuration: 750ms"},
        {"fibonacci:retries=5 --to polly", "{ 1, 1, 2, 3, 5 }"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(shell_ok("fibsim export %s", cases[i][0]), cases[i][1]);
}

Test(export, never_approximates_silently)
{
    assert_refused("fibsim export exponential:retries=9 --to grpc", 2,
                   "always ±20%; it makes at most 5 calls");
    assert_refused("fibsim export exponential:cap=8s,jitter=equal --to p-retry", 2,
                   "vanishes at the cap");
    assert_refused("fibsim export exponential:cap=8s,jitter=20% --to cenkalti", 2, "overshoot=yes");
    assert_refused("fibsim export fixed:deadline=30s --to curl", 2, "no deadline");
    assert_refused("fibsim export fixed:base=1.5s --to curl", 2, "multiples of 1 s");
    assert_refused("fibsim export fixed:retries=9 --to tenacity --max-time 5s", 2, "--max-time");
    /* 10 s if every attempt times out, but 13 s if they fail at once and a third retry fits. */
    assert_refused("fibsim export exponential:factor=3,deadline=14s --to tenacity "
                   "--attempt-time 2s --max-time 12.5s",
                   2, "--max-time");
    assert_refused("fibsim export fixed --to tenacty", 2, "did you mean tenacity?");
    const Outcome nearest = shell("fibsim export exponential:retries=9 --to grpc --nearest");
    cr_assert_eq(nearest.status, 0);
    assert_contains(nearest.out, "\"maxAttempts\": 5");
    assert_contains(nearest.err, "retries=4");
    assert_contains(shell("fibsim export fixed --to polly").err, "not by running it");
}

Test(targets, the_nearest_keeps_its_jitter_if_the_cap_hardly_matters)
{
    const Target *target = NULL;
    cr_assert(target_choose(&target, "p-retry", NULL));
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_EXPONENTIAL);
    policy.jitter = FIBRETRY_JITTER_EQUAL;
    policy.cap_ns = 10 * FIBRETRY_SECOND;
    for (policy.retries = 5; policy.retries <= 6; policy.retries++) { /* uncapped, 16 s and 32 s */
        Export export = {policy, 0, 0};
        cr_assert(target_nearest(target, &export));
        cr_assert_eq(export.policy.jitter == FIBRETRY_JITTER_EQUAL, policy.retries == 5);
        cr_assert_eq(export.policy.cap_ns == FIBRETRY_NEVER, policy.retries == 5);
    }
}
