/* On the real clock, so these check only that waits are long enough, or do not happen at all. */
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

typedef struct {
    fibretry_outcome last;
    uint64_t failures;
    int64_t takes_ns, retry_after_ns;
    uint64_t calls;
    int64_t failed_ns, waits_ns[8], limits_ns[8];
} Script;

static fibretry_outcome follow(fibretry_attempt *attempt, void *context)
{
    Script *script = context;
    script->waits_ns[script->calls] = fibretry_now() - script->failed_ns;
    script->limits_ns[script->calls] = attempt->limit_ns;
    cr_assert_eq(attempt->number, ++script->calls);
    cr_assert_eq(attempt->retry_after_ns, 0);
    nanosleep(&(struct timespec){.tv_nsec = script->takes_ns}, NULL);
    attempt->retry_after_ns = script->retry_after_ns;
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

Test(call, retry_after_passes_the_cap_but_not_the_deadline, .timeout = 60)
{
    Script script = {
        .last = FIBRETRY_SUCCEEDED, .failures = 1, .retry_after_ns = 40 * FIBRETRY_MILLISECOND};
    cr_assert_eq(call("exponential:base=1ms,cap=2ms", &script), FIBRETRY_SUCCEEDED);
    cr_assert_geq(script.waits_ns[1], script.retry_after_ns);
    script = (Script){.failures = 1, .retry_after_ns = 7200 * SECOND};
    cr_assert(call("fixed:base=1ms,deadline=1h", &script) == FIBRETRY_TRY_AGAIN &&
              script.calls == 1);
}

Test(call, tells_the_operation_how_long_it_has, .timeout = 60)
{
    Script script = {.failures = 1};
    call("fixed:base=1ms", &script);
    cr_assert_eq(script.limits_ns[1], FIBRETRY_NEVER);
    script = (Script){.failures = 1};
    call("fixed:base=1ms,timeout=2s,max-time=1h", &script);
    cr_assert(script.limits_ns[0] == 2 * SECOND && script.limits_ns[1] == 2 * SECOND);
    script = (Script){.failures = 1, .takes_ns = 20 * FIBRETRY_MILLISECOND};
    call("fixed:base=1ms,timeout=2h,max-time=1h", &script);
    cr_assert_eq(script.limits_ns[0], 3600 * SECOND);
    cr_assert(script.limits_ns[1] > 3500 * SECOND &&
              script.limits_ns[1] <= 3600 * SECOND - 21 * FIBRETRY_MILLISECOND);
}

Test(call, a_refused_retry_says_why, .timeout = 60)
{
    static const struct {
        const char *spec;
        fibretry_decision why;
        uint64_t calls, later_calls;
    } cases[] = {
        {"fixed:base=0,retries=2", FIBRETRY_OUT_OF_RETRIES, 3, 3},
        {"fixed:base=2h,deadline=1h", FIBRETRY_PAST_DEADLINE, 1, 1},
        {"fixed:base=3599.999s,max-time=1h", FIBRETRY_PAST_MAX_TIME, 1, 1},
        {"fixed:base=0,budget=10%,burst=3", FIBRETRY_OUT_OF_BUDGET, 4, 1},
        {"fixed:base=0,breaker=50%,breaker-window=5,breaker-open=1h", FIBRETRY_BREAKER_OPEN, 5, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fibretry_policy policy = policy_of(cases[i].spec);
        fibretry_budget budget;
        fibretry_breaker breaker;
        fibretry_policy_share(&policy, &budget, &breaker);
        for (int later = 0; later <= 1; later++) {
            Script script = {.last = FIBRETRY_TIMED_OUT, .takes_ns = 2 * FIBRETRY_MILLISECOND};
            fibretry_decision why;
            cr_assert_eq(fibretry_call_why(&policy, follow, &script, &why), FIBRETRY_TRY_AGAIN);
            cr_assert_eq(why, cases[i].why, "%s: %s", cases[i].spec, fibretry_decision_text(why));
            cr_assert_eq(script.calls, later ? cases[i].later_calls : cases[i].calls);
        }
    }
}

Test(call, a_budget_or_breaker_is_never_silently_left_out)
{
    static const char *const specs[] = {"fixed:budget=10%", "fixed:breaker=50%"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        Script script = {.last = FIBRETRY_SUCCEEDED};
        const fibretry_policy policy = policy_of(specs[i]);
        fibretry_decision why;
        cr_assert_eq(fibretry_call_why(&policy, follow, &script, &why), FIBRETRY_FAILED);
        cr_assert(why == FIBRETRY_CANNOT_RUN && script.calls == 0);
        assert_contains(fibretry_decision_text(why), "not shared");
        fibretry_notifier notifier;
        cr_assert_eq(fibretry_notifier_init(&notifier, &policy, NULL, NULL), FIBRETRY_INVALID);
    }
}

enum { THREADS = 4, REQUESTS_EACH = 2000 };
static atomic_int attempts;

static fibretry_outcome always_fail(fibretry_attempt *attempt, void *context)
{
    (void)attempt;
    (void)context;
    attempts++;
    return FIBRETRY_TRY_AGAIN;
}

static void *call_many(void *policy)
{
    for (int i = 0; i < REQUESTS_EACH; i++)
        fibretry_call(policy, always_fail, NULL);
    return NULL;
}

static void *notify_many(void *policy)
{
    fibretry_notifier notifier;
    fibretry_notifier_init(&notifier, policy, NULL, NULL);
    for (int i = 0; i < REQUESTS_EACH; i++)
        for (bool goes_on = fibretry_notifier_begin(&notifier, fibretry_now()) == FIBRETRY_RETRY;
             goes_on; goes_on = fibretry_notifier_wait(&notifier, NULL))
            attempts++;
    return NULL;
}

static int attempts_of_threads(const char *spec)
{
    fibretry_policy policy = policy_of(spec);
    fibretry_budget budget;
    fibretry_breaker breaker;
    fibretry_policy_share(&policy, &budget, &breaker);
    attempts = 0;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, i % 2 ? call_many : notify_many, &policy),
                     0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return attempts;
}

Test(call, threads_that_call_and_threads_that_notify_share_one_budget_and_breaker, .timeout = 60)
{
    const int requests = THREADS * REQUESTS_EACH;
    cr_assert_eq(attempts_of_threads("fixed:base=0,retries=3,budget=0%,burst=5000"),
                 requests + 5000);

    /* The other threads may each have an attempt under way when it opens. */
    const int made = attempts_of_threads(
        "fixed:base=0,retries=3,breaker=50%,breaker-window=1000,breaker-open=1h");
    cr_assert(made >= 1000 && made < 1000 + THREADS, "%d", made);
}
