/* On the real clock, so these check only that waits are long enough, or do not happen at all. */
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <time.h>

typedef struct {
    fibretry_outcome last;
    uint64_t failures;
    int64_t takes_ns, hint_ns;
    uint64_t calls;
    int64_t failed_ns, waits_ns[8];
} Script;

static fibretry_outcome follow(fibretry_attempt *attempt, void *context)
{
    Script *script = context;
    script->waits_ns[script->calls] = fibretry_now() - script->failed_ns;
    cr_assert_eq(attempt->number, ++script->calls);
    cr_assert_eq(attempt->retry_after_ns, 0);
    nanosleep(&(struct timespec){.tv_nsec = script->takes_ns}, NULL);
    attempt->retry_after_ns = script->hint_ns;
    script->failed_ns = fibretry_now();
    return script->calls <= script->failures ? FIBRETRY_TRY_AGAIN : script->last;
}

static fibretry_outcome call(const char *spec, Script *script)
{
    const fibretry_policy policy = policy_of(spec);
    return fibretry_call(&policy, follow, script);
}

Test(call, each_delay_runs_from_the_failure)
{
    Script script = {.failures = 9, .takes_ns = 30 * FIBRETRY_MILLISECOND};
    cr_assert_eq(call("exponential:base=5ms,retries=4", &script), FIBRETRY_TRY_AGAIN);
    cr_assert_eq(script.calls, 5);
    for (int retry = 1; retry <= 4; retry++)
        cr_assert_geq(script.waits_ns[retry], 5 * FIBRETRY_MILLISECOND << (retry - 1));
}

Test(call, ends_on_success_and_on_a_final_failure, .timeout = 60)
{
    Script script = {.last = FIBRETRY_SUCCEEDED, .failures = 2};
    cr_assert(call("fixed:base=1ms", &script) == FIBRETRY_SUCCEEDED && script.calls == 3);
    script = (Script){.last = FIBRETRY_FAILED};
    cr_assert(call("fixed:base=1h", &script) == FIBRETRY_FAILED && script.calls == 1);
    script = (Script){.last = FIBRETRY_SUCCEEDED};
    cr_assert(fibretry_call(&(fibretry_policy){0}, follow, &script) == FIBRETRY_FAILED &&
              script.calls == 0);
    cr_assert_eq(fibretry_call(NULL, follow, &script), FIBRETRY_SUCCEEDED);
}

Test(call, a_hint_passes_the_cap_but_not_the_deadline, .timeout = 60)
{
    Script script = {
        .last = FIBRETRY_SUCCEEDED, .failures = 1, .hint_ns = 40 * FIBRETRY_MILLISECOND};
    cr_assert_eq(call("exponential:base=1ms,cap=2ms", &script), FIBRETRY_SUCCEEDED);
    cr_assert_geq(script.waits_ns[1], script.hint_ns);
    script = (Script){.failures = 1, .hint_ns = 7200 * SECOND};
    cr_assert(call("fixed:base=1ms,deadline=1h", &script) == FIBRETRY_TRY_AGAIN &&
              script.calls == 1);
}

Test(call, retry_after_only_ever_lengthens_the_wait)
{
    const fibretry_policy policy = policy_of("aws-standard:jitter=none,base=4s");
    fibretry_notifier notifier;
    fibretry_notifier_init(&notifier, &policy, NULL, NULL);
    fibretry_notifier_start(&notifier, 0);
    fibretry_notifier_retry_after(&notifier, SECOND, 2 * SECOND);
    cr_assert_eq(fibretry_notifier_due(&notifier), 4 * SECOND);
    fibretry_notifier_retry_after(&notifier, SECOND, 120 * SECOND);
    cr_assert_eq(fibretry_notifier_due(&notifier), 121 * SECOND);
    fibretry_notifier_hint(&notifier, SECOND, 120 * SECOND);
    cr_assert_eq(fibretry_notifier_due(&notifier), 21 * SECOND);
}
