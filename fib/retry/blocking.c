#include "posix.h"

#include "clock.h"
#include "shared.h"

#include <time.h>

int64_t fibretry_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * FIBRETRY_SECOND + now.tv_nsec;
}

/*
 * May wake early: on a signal, or after a day, so that a 32-bit time_t cannot overflow. The sleep
 * is relative because macOS has no clock_nanosleep; callers check the clock again.
 */
static void sleep_towards(int64_t due_ns, int64_t now_ns)
{
    const int64_t day_ns = 86400 * FIBRETRY_SECOND;
    const int64_t left_ns = due_ns - now_ns < day_ns ? due_ns - now_ns : day_ns;
    if (left_ns > 0)
        nanosleep(&(struct timespec){.tv_sec = (time_t)(left_ns / FIBRETRY_SECOND),
                                     .tv_nsec = (long)(left_ns % FIBRETRY_SECOND)},
                  NULL);
}

bool fibretry_notifier_wait(fibretry_notifier *notifier, fibretry_event *event)
{
    fibretry_event own;
    event = event ? event : &own;
    if (notifier->state == FIBRETRY_RUNNING)
        fibretry_notifier_fail(notifier, fibretry_now());
    while (fibretry_notifier_state(notifier) == FIBRETRY_RUNNING) {
        const int64_t now_ns = fibretry_now();
        if (fibretry_notifier_tick(notifier, now_ns, event))
            return event->decision == FIBRETRY_RETRY;
        sleep_towards(fibretry_notifier_due(notifier), now_ns);
    }
    return false;
}

void fibretry_notifier_run(fibretry_notifier *notifier)
{
    while (fibretry_notifier_state(notifier) == FIBRETRY_RUNNING)
        fibretry_notifier_wait(notifier, NULL);
}

fibretry_outcome fibretry_call_why(const fibretry_policy *policy, fibretry_operation *operation,
                                   void *context, fibretry_decision *why)
{
    fibretry_policy own;
    if (policy)
        own = *policy;
    else
        fibretry_policy_parse(&own, FIBRETRY_DEFAULT_SPEC, NULL, 0, NULL);
    *why = FIBRETRY_RETRY;
    if (!fibretry_can_run(&own))
        return FIBRETRY_FAILED;

    fibretry_request request;
    int64_t now_ns = fibretry_now();
    fibretry_request_begin(&request, &own, own.shared_budget, own.shared_breaker, now_ns);
    for (uint64_t number = 1;; number++) {
        fibretry_attempt attempt = {.number = number};
        *why = fibretry_request_attempt(&request, now_ns, &attempt.limit_ns);
        if (*why != FIBRETRY_RETRY)
            return FIBRETRY_TRY_AGAIN;
        const fibretry_outcome outcome = operation(&attempt, context);
        now_ns = fibretry_now();
        fibretry_request_end(&request, now_ns, outcome);
        if (outcome == FIBRETRY_SUCCEEDED || outcome == FIBRETRY_FAILED)
            return outcome;

        /* New bits for each delay, so that an operation may fork. */
        int64_t delay_ns = 0;
        *why = fibretry_request_retry(&request, now_ns, attempt.retry_after_ns,
                                      fibretry_random_seed(), &delay_ns);
        if (*why != FIBRETRY_RETRY)
            return FIBRETRY_TRY_AGAIN;
        const int64_t due_ns = fibretry_add(now_ns, delay_ns);
        while ((now_ns = fibretry_now()) < due_ns)
            sleep_towards(due_ns, now_ns);
    }
}

fibretry_outcome fibretry_call(const fibretry_policy *policy, fibretry_operation *operation,
                               void *context)
{
    return fibretry_call_why(policy, operation, context, &(fibretry_decision){FIBRETRY_RETRY});
}
