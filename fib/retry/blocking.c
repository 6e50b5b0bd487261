#include "posix.h"

#include "fibretry.h"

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

fibretry_outcome fibretry_call(const fibretry_policy *policy, fibretry_operation *operation,
                               void *context)
{
    fibretry_notifier notifier;
    if (fibretry_notifier_init(&notifier, policy, NULL, NULL) != FIBRETRY_OK)
        return FIBRETRY_FAILED;
    for (uint64_t number = 1;; number++) {
        fibretry_attempt attempt = {.number = number};
        const fibretry_outcome outcome = operation(&attempt, context);
        if (outcome != FIBRETRY_TRY_AGAIN)
            return outcome;
        const int64_t failed_ns = fibretry_now();
        fibretry_notifier_start(&notifier, failed_ns);
        fibretry_notifier_resume(&notifier, failed_ns);
        fibretry_notifier_retry_after(&notifier, failed_ns, attempt.retry_after_ns);
        fibretry_event event = {0};
        if (!fibretry_notifier_wait(&notifier, &event))
            return FIBRETRY_TRY_AGAIN;
        fibretry_notifier_pause(&notifier,
                                event.now_ns); /* the next delay waits for the next failure */
    }
}
