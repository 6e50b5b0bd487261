/* The pending notification is one delay, `remaining_ns`, that counts down from `armed_ns`. */
#include "clock.h"
#include "jitter.h"

#include <limits.h>

/* A timer is always a little late, and that must not cost a retry that was due by the deadline. */
static const int64_t USUAL_LATENESS_NS = 100 * FIBRETRY_MILLISECOND;

fibretry_status fibretry_notifier_init(fibretry_notifier *notifier, const fibretry_policy *policy,
                                       fibretry_action *action, void *context)
{
    const fibretry_policy usual = fibretry_policy_of(FIBRETRY_FIBONACCI);
    fibretry_notifier made = {.action = action, .context = context, .state = FIBRETRY_STOPPED};
    const fibretry_status status =
        fibretry_backoff_init(&made.backoff, policy ? policy : &usual, fibretry_random_seed());
    if (status == FIBRETRY_OK)
        *notifier = made;
    return status;
}

void fibretry_notifier_set_action(fibretry_notifier *notifier, fibretry_action *action,
                                  void *context)
{
    notifier->action = action;
    notifier->context = context;
}

void fibretry_notifier_set_seed(fibretry_notifier *notifier, uint64_t seed)
{
    notifier->backoff.random[0] = fibretry_mix(seed, 0);
    notifier->backoff.random[1] = fibretry_mix(seed, 1);
}

void fibretry_notifier_set_budget(fibretry_notifier *notifier, fibretry_budget *budget)
{
    notifier->budget = budget;
    notifier->holds_token = false;
}

static void arm(fibretry_notifier *notifier, int64_t now_ns, int64_t delay_ns)
{
    notifier->armed_ns = now_ns;
    notifier->interval_ns = delay_ns;
    notifier->remaining_ns = delay_ns;
}

/* The limits are applied when the delay is read, as a pause or a hint can change their answer. */
static void arm_next_retry(fibretry_notifier *notifier, int64_t now_ns)
{
    int64_t delay_ns = 0;
    fibretry_backoff_next(&notifier->backoff, 0, &delay_ns);
    arm(notifier, now_ns, delay_ns);
}

static fibretry_decision decide(const fibretry_notifier *notifier, int64_t from_ns, int64_t wait_ns)
{
    return fibretry_decide(&notifier->backoff.policy, notifier->backoff.retry,
                           fibretry_between(notifier->started_ns, from_ns), wait_ns);
}

static fibretry_decision pending_decision(const fibretry_notifier *notifier)
{
    return decide(notifier, notifier->armed_ns, notifier->remaining_ns);
}

void fibretry_notifier_reset(fibretry_notifier *notifier, int64_t now_ns)
{
    notifier->state = FIBRETRY_RUNNING;
    notifier->started_ns = now_ns;
    notifier->holds_token = false;
    fibretry_backoff_reset(&notifier->backoff);
    arm_next_retry(notifier, now_ns);
}

void fibretry_notifier_start(fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state == FIBRETRY_STOPPED)
        fibretry_notifier_reset(notifier, now_ns);
}

void fibretry_notifier_stop(fibretry_notifier *notifier)
{
    notifier->state = FIBRETRY_STOPPED;
}

void fibretry_notifier_succeed(fibretry_notifier *notifier)
{
    if (notifier->holds_token)
        fibretry_budget_refund(notifier->budget);
    notifier->holds_token = false;
    fibretry_notifier_stop(notifier);
}

void fibretry_notifier_pause(fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state != FIBRETRY_RUNNING)
        return;
    notifier->state = FIBRETRY_PAUSED;
    notifier->remaining_ns =
        fibretry_between(fibretry_between(notifier->armed_ns, now_ns), notifier->remaining_ns);
}

void fibretry_notifier_resume(fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state != FIBRETRY_PAUSED)
        return;
    notifier->state = FIBRETRY_RUNNING;
    notifier->armed_ns = now_ns;
}

void fibretry_notifier_hint(fibretry_notifier *notifier, int64_t now_ns, int64_t delay_ns)
{
    if (notifier->state != FIBRETRY_STOPPED && delay_ns >= 0)
        arm(notifier, now_ns, fibretry_capped(&notifier->backoff.policy, delay_ns));
}

void fibretry_notifier_retry_after(fibretry_notifier *notifier, int64_t now_ns, int64_t delay_ns)
{
    const int64_t passed_ns =
        notifier->state == FIBRETRY_RUNNING ? fibretry_between(notifier->armed_ns, now_ns) : 0;
    if (notifier->state != FIBRETRY_STOPPED &&
        delay_ns > fibretry_between(passed_ns, notifier->remaining_ns))
        arm(notifier, now_ns, delay_ns);
}

fibretry_state fibretry_notifier_state(const fibretry_notifier *notifier)
{
    return notifier->state;
}

int64_t fibretry_notifier_due(const fibretry_notifier *notifier)
{
    if (notifier->state != FIBRETRY_RUNNING)
        return FIBRETRY_NEVER;
    if (pending_decision(notifier) != FIBRETRY_RETRY)
        return notifier->armed_ns;
    return fibretry_add(notifier->armed_ns, notifier->remaining_ns);
}

int fibretry_notifier_timeout_ms(const fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state != FIBRETRY_RUNNING)
        return -1;
    const int64_t wait_ns = fibretry_between(now_ns, fibretry_notifier_due(notifier));
    const int64_t ms = wait_ns / FIBRETRY_MILLISECOND + (wait_ns % FIBRETRY_MILLISECOND > 0);
    return ms < INT_MAX ? (int)ms : INT_MAX;
}

/* Moves on from the pending notification. False if the budget skips it. */
static bool advance(fibretry_notifier *notifier, int64_t now_ns, fibretry_event *event)
{
    *event = (fibretry_event){.decision = pending_decision(notifier),
                              .retry = notifier->backoff.retry,
                              .interval_ns = notifier->interval_ns,
                              .elapsed_ns = fibretry_between(notifier->started_ns, now_ns),
                              .now_ns = now_ns};
    const bool stalled =
        fibretry_between(fibretry_notifier_due(notifier), now_ns) > USUAL_LATENESS_NS;
    if (event->decision == FIBRETRY_RETRY && stalled)
        event->decision = decide(notifier, now_ns, 0);
    if (event->decision != FIBRETRY_RETRY) {
        event->retry--;
        event->interval_ns = 0;
        notifier->state = FIBRETRY_STOPPED;
        return true;
    }
    arm_next_retry(notifier, now_ns);
    if (notifier->budget && !fibretry_budget_take(notifier->budget, now_ns))
        return false;
    notifier->holds_token = notifier->budget != NULL;
    return true;
}

bool fibretry_notifier_tick(fibretry_notifier *notifier, int64_t now_ns, fibretry_event *event)
{
    fibretry_event happened;
    if (notifier->state != FIBRETRY_RUNNING || now_ns < fibretry_notifier_due(notifier) ||
        !advance(notifier, now_ns, &happened))
        return false;
    if (event)
        *event = happened;
    if (notifier->action) /* last, so that it may do anything to the notifier */
        notifier->action(notifier, &happened, notifier->context);
    return true;
}
