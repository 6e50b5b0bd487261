/* The system's clock and entropy, and the calls that sleep on that clock. */
#include "shared.h"

#include "random.h"

#include <time.h>
#include <unistd.h>

/* Linux, macOS and the BSDs all have it, each in a different header. */
/* NOLINTNEXTLINE(readability-*-declaration*) */
int getentropy(void *buffer, size_t length);

uint64_t fibretry_random_seed(void)
{
    uint64_t seed = 0;
    if (getentropy(&seed, sizeof seed) != 0)
        seed = (uintptr_t)&seed;
    /* Where a sandbox denies entropy, these still set processes and calls apart. */
    return fibretry_mix(fibretry_mix(seed, (uint64_t)getpid()), (uint64_t)fibretry_now());
}

int64_t fibretry_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * FIBRETRY_SECOND + now.tv_nsec;
}

/* Each sleep is relative, as macOS has no clock_nanosleep, and short enough for a 32-bit time_t. */
static int64_t sleep_until(int64_t due_ns)
{
    int64_t now_ns = 0;
    while ((now_ns = fibretry_now()) < due_ns) {
        const int64_t left_ns = fibretry_min(due_ns - now_ns, 86400 * FIBRETRY_SECOND);
        nanosleep(&(struct timespec){.tv_sec = (time_t)(left_ns / FIBRETRY_SECOND),
                                     .tv_nsec = (long)(left_ns % FIBRETRY_SECOND)},
                  NULL);
    }
    return now_ns;
}

bool fibretry_notifier_wait(fibretry_notifier *notifier, fibretry_event *event)
{
    fibretry_event own;
    event = event ? event : &own;
    if (notifier->state != FIBRETRY_PAUSED)
        fibretry_notifier_fail(notifier, fibretry_now());
    while (notifier->state == FIBRETRY_RUNNING)
        if (fibretry_notifier_tick(notifier, sleep_until(fibretry_notifier_due(notifier)), event))
            return event->decision == FIBRETRY_RETRY;
    return false;
}

void fibretry_notifier_run(fibretry_notifier *notifier)
{
    while (fibretry_notifier_wait(notifier, NULL) || notifier->state == FIBRETRY_RUNNING)
        continue; /* an action may start over when it hears of giving up */
}

fibretry_outcome fibretry_call_why(const fibretry_policy *policy, fibretry_operation *operation,
                                   void *context, fibretry_decision *why)
{
    fibretry_policy own;
    if (policy)
        own = *policy;
    else
        fibretry_policy_parse(&own, FIBRETRY_DEFAULT_SPEC, NULL, 0, NULL);
    *why = FIBRETRY_CANNOT_RUN;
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
        now_ns = sleep_until(fibretry_add(now_ns, delay_ns));
    }
}

fibretry_outcome fibretry_call(const fibretry_policy *policy, fibretry_operation *operation,
                               void *context)
{
    return fibretry_call_why(policy, operation, context, &(fibretry_decision){FIBRETRY_RETRY});
}
