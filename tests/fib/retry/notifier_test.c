#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>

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
    fibretry_notifier_fail(&notifier, 51 * SECOND);
    const fibretry_event event = next_event(&notifier);
    cr_assert(event.decision == FIBRETRY_PAST_DEADLINE && event.now_ns == 51 * SECOND);
    cr_assert(event.retry == 1 && fibretry_notifier_state(&notifier) == FIBRETRY_STOPPED);
}

Test(notifier, a_reported_failure_starts_the_next_delay_or_gives_up)
{
    fibretry_notifier notifier = started("fixed:base=10s,retries=2", 0);
    fibretry_notifier_fail(&notifier, 5 * SECOND); /* no attempt is under way */
    cr_assert_eq(next_event(&notifier).now_ns, 10 * SECOND);
    fibretry_notifier_fail(&notifier, 13 * SECOND);
    cr_assert_eq(next_event(&notifier).now_ns, 23 * SECOND);
    fibretry_notifier_fail(&notifier, 24 * SECOND);
    const fibretry_event last = next_event(&notifier);
    cr_assert(last.decision == FIBRETRY_OUT_OF_RETRIES && last.now_ns == 24 * SECOND);
}

Test(notifier, a_failure_that_comes_after_the_end_does_not_start_it_again)
{
    fibretry_notifier notifier = started("fixed:retries=1", 0);
    next_event(&notifier);
    fibretry_notifier stopped = notifier;
    fibretry_notifier_stop(&stopped);
    cr_assert_eq(next_event(&notifier).decision, FIBRETRY_OUT_OF_RETRIES);
    fibretry_notifier_fail(&notifier, 9 * SECOND);
    fibretry_notifier_fail(&stopped, 9 * SECOND);
    cr_assert_eq(fibretry_notifier_state(&notifier), FIBRETRY_STOPPED);
    cr_assert_eq(fibretry_notifier_state(&stopped), FIBRETRY_STOPPED);
}

Test(notifier, giving_up_leaves_the_last_attempt_time_to_finish)
{
    static const struct {
        const char *spec;
        fibretry_decision why;
        int64_t limit_ns, second_s, end_s;
    } cases[] = {
        {"linear:retries=2", FIBRETRY_OUT_OF_RETRIES, FIBRETRY_NEVER, 3, 6},
        {"linear:deadline=4s", FIBRETRY_PAST_DEADLINE, FIBRETRY_NEVER, 3, 6},
        {"linear:max-time=5s", FIBRETRY_PAST_MAX_TIME, 2 * SECOND, 3, 5},
        {"linear:retries=2,timeout=10s", FIBRETRY_OUT_OF_RETRIES, 10 * SECOND, 13, 23},
        {"linear:timeout=10s,max-time=17s", FIBRETRY_PAST_MAX_TIME, 4 * SECOND, 13, 17},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fibretry_notifier notifier = started(cases[i].spec, 0);
        next_event(&notifier);
        const fibretry_event second = next_event(&notifier);
        const fibretry_event last = next_event(&notifier);
        cr_assert(second.now_ns == cases[i].second_s * SECOND &&
                      second.limit_ns == cases[i].limit_ns,
                  "%s", cases[i].spec);
        cr_assert(last.decision == cases[i].why && last.now_ns == cases[i].end_s * SECOND &&
                      last.retry == 2,
                  "%s", cases[i].spec);
    }
}

Test(notifier, max_time_runs_from_the_first_attempts_start_and_outlasts_no_stall)
{
    fibretry_notifier notifier = started("fixed:max-time=10s", 0);
    cr_assert_eq(fibretry_notifier_begin(&notifier, 100 * SECOND), FIBRETRY_RETRY);
    fibretry_notifier_fail(&notifier, 107 * SECOND);
    cr_assert_eq(next_event(&notifier).limit_ns, 2 * SECOND);
    fibretry_notifier_fail(&notifier, 109 * SECOND);
    cr_assert_eq(next_event(&notifier).decision, FIBRETRY_PAST_MAX_TIME);

    fibretry_event event;
    fibretry_notifier_start(&notifier, 200 * SECOND);
    cr_assert_eq(fibretry_notifier_due(&notifier), 201 * SECOND);
    cr_assert(fibretry_notifier_tick(&notifier, 210 * SECOND, &event));
    cr_assert_eq(event.decision, FIBRETRY_PAST_MAX_TIME);
}

Test(notifier, retry_after_only_ever_lengthens_one_wait)
{
    fibretry_notifier notifier = started("exponential:base=4s,cap=20s", 0);
    fibretry_notifier_retry_after(&notifier, SECOND, 2 * SECOND);
    cr_assert_eq(fibretry_notifier_due(&notifier), 4 * SECOND);
    fibretry_notifier_retry_after(&notifier, SECOND, 120 * SECOND);
    fibretry_notifier_retry_after(&notifier, SECOND, 60 * SECOND);
    cr_assert_eq(next_event(&notifier).now_ns, 121 * SECOND);
    cr_assert_eq(next_event(&notifier).interval_ns, 8 * SECOND);
}

Test(notifier, retry_after_holds_before_a_start_a_resume_or_a_failure)
{
    fibretry_notifier notifier = started("fixed", 0);
    fibretry_notifier_stop(&notifier);
    fibretry_notifier_retry_after(&notifier, 0, 30 * SECOND);
    fibretry_notifier_start(&notifier, SECOND);
    cr_assert_eq(next_event(&notifier).now_ns, 30 * SECOND);
    fibretry_notifier_pause(&notifier, 30 * SECOND);
    fibretry_notifier_retry_after(&notifier, 35 * SECOND, 30 * SECOND);
    fibretry_notifier_resume(&notifier, 36 * SECOND);
    cr_assert_eq(next_event(&notifier).now_ns, 65 * SECOND);
    fibretry_notifier_retry_after(&notifier, 65 * SECOND, 30 * SECOND);
    fibretry_notifier_fail(&notifier, 66 * SECOND);
    cr_assert_eq(fibretry_notifier_due(&notifier), 95 * SECOND);
    fibretry_notifier_succeed(&notifier);
    fibretry_notifier_start(&notifier, 70 * SECOND);
    cr_assert_eq(fibretry_notifier_due(&notifier), 71 * SECOND);
}

Test(notifier, jittered_clients_spread_evenly_after_a_retry_after)
{
    static const struct {
        const char *spec;
        int64_t width_s;
    } cases[] = {{"fixed:base=20s,jitter=equal", 10},
                 {"fixed:base=20s,jitter=once", 20},
                 {"fixed:base=1ms,jitter=full", 6},
                 {"fixed:base=1s,jitter=decorrelated", 8},
                 {"fixed:base=20s,jitter=full,deadline=92s", 2},
                 {"fixed:base=20s,jitter=full,max-time=93s", 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int quarters[4] = {0};
        for (uint64_t seed = 0; seed < 2000; seed++) {
            fibretry_notifier notifier = started(cases[i].spec, 0);
            fibretry_notifier_set_seed(&notifier, seed);
            cr_assert(fibretry_notifier_tick(&notifier, 30 * SECOND, NULL));
            fibretry_notifier_retry_after(&notifier, 30 * SECOND, 60 * SECOND);
            const fibretry_event event = next_event(&notifier);
            const int64_t late = event.now_ns - 90 * SECOND;
            cr_assert(event.decision == FIBRETRY_RETRY && late >= 0 &&
                          late <= cases[i].width_s * SECOND,
                      "%s", cases[i].spec);
            quarters[late * 4 / (cases[i].width_s * SECOND + 1)]++;
        }
        for (int quarter = 0; quarter < 4; quarter++)
            assert_near(quarters[quarter], 500, 0.16, cases[i].spec);
    }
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

static void attempt_slowly(fibretry_notifier *notifier, const fibretry_event *event, void *ended_ns)
{
    (void)notifier;
    if (event->decision != FIBRETRY_RETRY)
        return;
    cr_assert_geq(fibretry_now() - *(int64_t *)ended_ns, 20 * FIBRETRY_MILLISECOND);
    nanosleep(&(struct timespec){.tv_nsec = 30 * FIBRETRY_MILLISECOND}, NULL);
    *(int64_t *)ended_ns = fibretry_now();
}

Test(notifier, a_slow_attempt_does_not_erase_the_delay_of_wait_or_run, .timeout = 60)
{
    int64_t ended_ns = fibretry_now();
    fibretry_notifier notifier = started("list:delays=20ms/20ms/20ms/1h,retries=3", ended_ns);
    fibretry_event event;
    while (fibretry_notifier_wait(&notifier, &event))
        attempt_slowly(&notifier, &event, &ended_ns);
    cr_assert_eq(event.retry, 3);
    fibretry_notifier_set_action(&notifier, attempt_slowly, &ended_ns);
    fibretry_notifier_start(&notifier, fibretry_now());
    fibretry_notifier_run(&notifier);
}

static void start_over_once(fibretry_notifier *notifier, const fibretry_event *event, void *events)
{
    if (++*(int *)events == 3)
        fibretry_notifier_reset(notifier, event->now_ns);
}

Test(notifier, run_follows_a_first_attempt_and_a_fresh_start_after_giving_up, .timeout = 60)
{
    int events = 0;
    const fibretry_policy policy = policy_of("fixed:base=1ms,retries=2");
    fibretry_notifier notifier;
    fibretry_notifier_init(&notifier, &policy, start_over_once, &events);
    fibretry_notifier_run(&notifier);
    cr_assert_eq(events, 0);
    fibretry_notifier_begin(&notifier, fibretry_now());
    fibretry_notifier_run(&notifier);
    cr_assert_eq(events, 6); /* twice two retries, and giving up */
}

static fibretry_notifier sharing(const char *spec, fibretry_budget *budget,
                                 fibretry_breaker *breaker)
{
    fibretry_policy policy = policy_of(spec);
    fibretry_policy_share(&policy, budget, breaker);
    fibretry_notifier notifier;
    cr_assert_eq(fibretry_notifier_init(&notifier, &policy, NULL, NULL), FIBRETRY_OK);
    return notifier;
}

Test(notifier, an_open_breaker_skips_retries_until_a_trial_succeeds)
{
    fibretry_breaker breaker;
    fibretry_notifier first =
        sharing("fixed:breaker=100%,breaker-window=2,breaker-open=2s", NULL, &breaker);
    fibretry_notifier second = first;
    cr_assert_eq(fibretry_notifier_begin(&first, 0), FIBRETRY_RETRY);
    fibretry_notifier_fail(&first, 0);
    next_event(&first);
    fibretry_notifier_fail(&first, SECOND);
    cr_assert_not(fibretry_notifier_tick(&first, 2 * SECOND, NULL));
    cr_assert_eq(fibretry_notifier_skipped(&first), FIBRETRY_BREAKER_OPEN);
    cr_assert_eq(next_event(&first).retry, 3);
    cr_assert_eq(fibretry_notifier_begin(&second, 3 * SECOND), FIBRETRY_BREAKER_OPEN);
    fibretry_notifier_stop(&first); /* which must not leave the breaker waiting for its trial */
    cr_assert_eq(fibretry_notifier_begin(&second, 3 * SECOND), FIBRETRY_RETRY);
    cr_assert_eq(fibretry_notifier_begin(&first, 3 * SECOND), FIBRETRY_BREAKER_OPEN);
    fibretry_notifier_succeed(&second);
    cr_assert_eq(fibretry_notifier_begin(&first, 3 * SECOND), FIBRETRY_RETRY);
}

Test(notifier, grpcs_budget_counts_its_failures_and_successes)
{
    fibretry_budget budget;
    fibretry_notifier first = sharing("fixed:budget=grpc,burst=4,token-ratio=0.5", &budget, NULL);
    fibretry_notifier second = first;
    fibretry_notifier_begin(&first, 0);
    fibretry_notifier_fail(&first, 0);
    next_event(&first);
    cr_assert_not(fibretry_notifier_tick(&first, 2 * SECOND, NULL)); /* two failures leave half */
    cr_assert_eq(fibretry_notifier_skipped(&first), FIBRETRY_OUT_OF_BUDGET);
    fibretry_notifier_begin(&second, 2 * SECOND);
    fibretry_notifier_succeed(&second);
    cr_assert_eq(next_event(&first).retry, 3);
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
