#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>

static fibretry_notifier started(const char *spec, int64_t now)
{
    const fibretry_policy policy = policy_of(spec);
    fibretry_notifier notifier;
    cr_assert_eq(fibretry_notifier_init(&notifier, &policy, NULL, NULL), FIBRETRY_OK);
    fibretry_notifier_start(&notifier, now);
    return notifier;
}

static fibretry_event next_event(fibretry_notifier *notifier)
{
    fibretry_event event;
    const int64_t due = fibretry_notifier_due(notifier);
    cr_assert_not(fibretry_notifier_tick(notifier, due - 1, &event));
    cr_assert(fibretry_notifier_tick(notifier, due, &event));
    return event;
}

Test(notifier, the_default_is_fibonacci_capped_at_an_hour)
{
    fibretry_notifier notifier;
    fibretry_notifier_init(&notifier, NULL, NULL, NULL);
    cr_assert_eq(fibretry_notifier_timeout_ms(&notifier, 0), -1);
    fibretry_notifier_start(&notifier, -5 * SECOND);
    int64_t elapsed = 0;
    for (int64_t k = 1, previous = 0, current = 1; k <= 25; k++) {
        const fibretry_event event = next_event(&notifier);
        const int64_t interval = (current < 3600 ? current : 3600) * SECOND;
        elapsed += interval;
        cr_assert(event.decision == FIBRETRY_RETRY && event.retry == (uint64_t)k);
        cr_assert(event.interval_ns == interval && event.elapsed_ns == elapsed);
        current += previous;
        previous = current - previous;
    }
}

Test(notifier, gives_the_delays_of_a_backoff_with_its_seed)
{
    fibretry_notifier notifier = started("fibonacci:jitter=full", 0);
    fibretry_notifier_set_seed(&notifier, 77);
    fibretry_notifier_reset(&notifier, 0);
    const fibretry_policy policy = policy_of("fibonacci:jitter=full");
    fibretry_backoff backoff;
    fibretry_backoff_init(&backoff, &policy, 77);
    for (int i = 0; i < 30; i++) {
        int64_t delay = 0;
        fibretry_backoff_next(&backoff, 0, &delay);
        cr_assert_eq(next_event(&notifier).interval_ns, delay);
    }
}

Test(notifier, pause_holds_the_delay_but_not_the_deadline)
{
    fibretry_notifier notifier = started("fixed:base=10s,deadline=1m", 0);
    fibretry_notifier_pause(&notifier, 4 * SECOND);
    fibretry_notifier_pause(&notifier, 8 * SECOND);
    fibretry_notifier_start(&notifier, 9 * SECOND);
    cr_assert_not(fibretry_notifier_tick(&notifier, 20 * SECOND, NULL));
    fibretry_notifier_resume(&notifier, 30 * SECOND);
    fibretry_notifier_resume(&notifier, 33 * SECOND);
    cr_assert_eq(next_event(&notifier).now_ns, 36 * SECOND);

    fibretry_notifier_pause(&notifier, 36 * SECOND);
    fibretry_notifier_resume(&notifier, 51 * SECOND);
    const fibretry_event event = next_event(&notifier);
    cr_assert(event.decision == FIBRETRY_PAST_DEADLINE && event.now_ns == 51 * SECOND);
    cr_assert(event.retry == 1 && fibretry_notifier_state(&notifier) == FIBRETRY_STOPPED);
}

Test(notifier, a_hint_replaces_one_delay)
{
    fibretry_notifier notifier = started("exponential", 0);
    next_event(&notifier);
    fibretry_notifier_pause(&notifier, 1 * SECOND);
    fibretry_notifier_hint(&notifier, 2 * SECOND, 30 * SECOND);
    fibretry_notifier_resume(&notifier, 2 * SECOND);
    const fibretry_event hinted = next_event(&notifier);
    cr_assert(hinted.retry == 2 && hinted.interval_ns == 30 * SECOND &&
              hinted.now_ns == 32 * SECOND);
    cr_assert_eq(next_event(&notifier).interval_ns, 4 * SECOND);
}

Test(notifier, the_poll_timeout_never_wakes_early)
{
    const fibretry_notifier notifier = started("fixed:base=1500us", 0);
    cr_assert_eq(fibretry_notifier_timeout_ms(&notifier, 0), 2);
    cr_assert_eq(fibretry_notifier_timeout_ms(&notifier, SECOND), 0);
    const fibretry_notifier slow = started("fixed:base=100000d", INT64_MAX / 2);
    cr_assert_eq(fibretry_notifier_timeout_ms(&slow, INT64_MIN), INT_MAX);
}

enum { START, PAUSE, PAUSE_AND_RESUME, RESET, STOP, FREE };

static void act(fibretry_notifier *notifier, const fibretry_event *event, void *context)
{
    const int what = *(const int *)context;
    if (what == START)
        fibretry_notifier_start(notifier, event->now_ns);
    if (what == PAUSE || what == PAUSE_AND_RESUME)
        fibretry_notifier_pause(notifier, event->now_ns);
    if (what == PAUSE_AND_RESUME)
        fibretry_notifier_resume(notifier, event->now_ns + 10 * SECOND);
    if (what == RESET)
        fibretry_notifier_reset(notifier, event->now_ns);
    if (what == STOP)
        fibretry_notifier_stop(notifier);
    if (what == FREE)
        free(notifier);
}

Test(notifier, the_action_may_do_anything)
{
    static const int64_t due[] = {[START] = 3 * SECOND,
                                  [PAUSE] = FIBRETRY_NEVER,
                                  [PAUSE_AND_RESUME] = 13 * SECOND,
                                  [RESET] = 2 * SECOND,
                                  [STOP] = FIBRETRY_NEVER};
    for (int what = START; what <= STOP; what++) {
        fibretry_notifier notifier = started("exponential", 0);
        fibretry_notifier_set_action(&notifier, act, &what);
        next_event(&notifier);
        cr_assert_eq(fibretry_notifier_due(&notifier), due[what], "action %d", what);
    }
    fibretry_notifier *doomed = malloc(sizeof *doomed);
    fibretry_notifier_init(doomed, NULL, act, &(int){FREE});
    fibretry_notifier_start(doomed, 0);
    const bool notified = fibretry_notifier_tick(doomed, SECOND, NULL);
    cr_assert(notified);
}

Test(notifier, waiting_sleeps_out_each_delay)
{
    const int64_t start = fibretry_now();
    fibretry_notifier notifier = started("linear:base=2ms,retries=3", start);
    fibretry_event event;
    int retries = 0;
    while (fibretry_notifier_wait(&notifier, &event))
        retries++;
    cr_assert(retries == 3 && event.decision == FIBRETRY_OUT_OF_RETRIES);
    cr_assert_geq(fibretry_now() - start, 12 * FIBRETRY_MILLISECOND);
    cr_assert_not(fibretry_notifier_wait(&notifier, NULL));
}

Test(notifier, an_empty_budget_skips_retries_and_success_refills_it)
{
    fibretry_budget budget;
    fibretry_budget_init(&budget, 1, 0, 0);
    fibretry_notifier first = started("fixed", 0);
    fibretry_notifier second = started("fixed:retries=2", 0);
    fibretry_notifier_set_budget(&first, &budget);
    fibretry_notifier_set_budget(&second, &budget);
    cr_assert(fibretry_notifier_tick(&first, SECOND, NULL));
    cr_assert_not(fibretry_notifier_tick(&second, SECOND, NULL));
    fibretry_notifier_succeed(&first);
    cr_assert_eq(next_event(&second).retry, 2);
    fibretry_notifier_succeed(&first);
    cr_assert_not(fibretry_budget_take(&budget, 2 * SECOND));
    cr_assert_eq(next_event(&second).decision, FIBRETRY_OUT_OF_RETRIES);
}

Test(notifier, a_late_timer_keeps_a_retry_that_was_due_on_the_deadline)
{
    fibretry_notifier notifier = started("fixed:deadline=1s", 0);
    fibretry_event event;
    cr_assert(fibretry_notifier_tick(&notifier, SECOND + FIBRETRY_MILLISECOND, &event));
    cr_assert_eq(event.decision, FIBRETRY_RETRY);
    cr_assert_eq(next_event(&notifier).decision, FIBRETRY_PAST_DEADLINE);
}
