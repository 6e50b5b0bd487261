#include "posix.h"

#include "fibretry.h"

#include <time.h>

int64_t fibretry_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * FIBRETRY_SECOND + now.tv_nsec;
}

/* May wake early: on a signal, or after a day, so that a 32-bit time_t cannot overflow. */
static void sleep_towards(int64_t due_ns, int64_t now_ns)
{
    const int64_t tomorrow_ns = now_ns + 86400 * FIBRETRY_SECOND;
    const int64_t wake_ns = due_ns < tomorrow_ns ? due_ns : tomorrow_ns;
    const struct timespec wake = {.tv_sec = (time_t)(wake_ns / FIBRETRY_SECOND),
                                  .tv_nsec = (long)(wake_ns % FIBRETRY_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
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
