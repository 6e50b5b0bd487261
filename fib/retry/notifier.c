/*
 * A request on a timer. Its pending notification is worked out whenever it is asked for, from:
 *
 *   armed_ns  when its delay began; a pause moves this on
 *   bits      its jitter, mixed with the process id then, so that children of fork() differ
 *   asked_ns  the moment that a server's Retry-After named
 *   ended_ns  when the last attempt is known to be over, or FIBRETRY_NEVER. Giving up waits for
 *             that, or else for the retry that would have come
 */
#include "shared.h"

#include "random.h"

#include <limits.h>
#include <unistd.h>

static const int64_t NOT_ASKED = INT64_MIN;

static uint64_t jitter_bits(const fibretry_notifier *notifier)
{
    return notifier->is_seeded ? notifier->bits : fibretry_mix(notifier->bits, (uint64_t)getpid());
}

fibretry_status fibretry_notifier_init(fibretry_notifier *notifier, const fibretry_policy *policy,
                                       fibretry_action *action, void *context)
{
    if (policy && !fibretry_can_run(policy))
        return FIBRETRY_INVALID;
    *notifier = (fibretry_notifier){.action = action, .context = context, .asked_ns = NOT_ASKED};
    notifier->policy = policy ? *policy : fibretry_policy_of(FIBRETRY_FIBONACCI);
    fibretry_notifier_set_seed(notifier, fibretry_random_seed());
    notifier->is_seeded = false;
    return FIBRETRY_OK;
}

void fibretry_notifier_set_action(fibretry_notifier *notifier, fibretry_action *action,
                                  void *context)
{
    notifier->action = action;
    notifier->context = context;
}

void fibretry_notifier_set_seed(fibretry_notifier *notifier, uint64_t seed)
{
    notifier->bits = jitter_bits(notifier); /* the pending delay stays as it is */
    notifier->is_seeded = true;
    notifier->random[0] = fibretry_mix(seed, 0);
    notifier->random[1] = fibretry_mix(seed, 1);
}

void fibretry_notifier_set_budget(fibretry_notifier *notifier, fibretry_budget *budget)
{
    notifier->policy.shared_budget = notifier->request.budget = budget;
    notifier->request.paid = 0;
}

fibretry_decision fibretry_notifier_skipped(const fibretry_notifier *notifier)
{
    return notifier->skipped;
}

/* Tells the budget and the breaker, once for each attempt. They read the time only of a failure. */
static void end_attempt(fibretry_notifier *notifier, int64_t now_ns, fibretry_outcome outcome)
{
    if (notifier->is_attempting)
        fibretry_request_end(&notifier->request, now_ns, outcome);
    notifier->is_attempting = false;
}

static void arm_next_retry(fibretry_notifier *notifier, int64_t from_ns)
{
    notifier->request.retry++;
    notifier->bits = fibretry_random_next(&notifier->random[0], &notifier->random[1]);
    notifier->armed_ns = notifier->ended_ns = from_ns;
}

/* A notifier may be moved in memory, so its request is pointed at the policy before each use. */
static fibretry_decision plan(const fibretry_notifier *notifier, int64_t *delay_ns)
{
    fibretry_request request = notifier->request;
    request.policy = &notifier->policy;
    const int64_t asked_ns = fibretry_between(notifier->armed_ns, notifier->asked_ns);
    return fibretry_plan(&request, notifier->armed_ns, asked_ns, jitter_bits(notifier), delay_ns);
}

fibretry_decision fibretry_notifier_begin(fibretry_notifier *notifier, int64_t now_ns)
{
    const fibretry_policy *policy = &notifier->policy;
    fibretry_notifier_stop(notifier);
    fibretry_request_begin(&notifier->request, policy, policy->shared_budget,
                           policy->shared_breaker, now_ns);
    notifier->is_attempting = fibretry_breaker_admit(&notifier->request, now_ns);
    return notifier->is_attempting ? FIBRETRY_RETRY : FIBRETRY_BREAKER_OPEN;
}

void fibretry_notifier_reset(fibretry_notifier *notifier, int64_t now_ns)
{
    const bool has_begun = notifier->state == FIBRETRY_STOPPED && notifier->is_attempting;
    const int64_t begun_ns = has_begun ? notifier->request.begun_ns : now_ns;
    end_attempt(notifier, now_ns, has_begun ? FIBRETRY_TRY_AGAIN : FIBRETRY_FAILED);
    notifier->request = (fibretry_request){.budget = notifier->policy.shared_budget,
                                           .breaker = notifier->policy.shared_breaker,
                                           .begun_ns = begun_ns,
                                           .first_failure_ns = now_ns};
    notifier->state = FIBRETRY_RUNNING;
    notifier->skipped = FIBRETRY_RETRY;
    arm_next_retry(notifier, now_ns);
}

void fibretry_notifier_start(fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state == FIBRETRY_STOPPED)
        fibretry_notifier_reset(notifier, now_ns);
}

void fibretry_notifier_fail(fibretry_notifier *notifier, int64_t now_ns)
{
    if (!notifier->is_attempting)
        return;
    fibretry_notifier_start(notifier, now_ns);
    end_attempt(notifier, now_ns, FIBRETRY_TRY_AGAIN);
    notifier->state = FIBRETRY_RUNNING;
    notifier->armed_ns = notifier->ended_ns = now_ns;
}

void fibretry_notifier_stop(fibretry_notifier *notifier)
{
    end_attempt(notifier, 0, FIBRETRY_FAILED);
    notifier->state = FIBRETRY_STOPPED;
    notifier->asked_ns = NOT_ASKED;
}

void fibretry_notifier_succeed(fibretry_notifier *notifier)
{
    fibretry_request *request = &notifier->request;
    end_attempt(notifier, 0, FIBRETRY_SUCCEEDED);
    if (request->paid > 0 && request->budget->rule == FIBRETRY_BUDGET_PERCENT)
        fibretry_budget_refund(request->budget);
    request->paid = 0;
    fibretry_notifier_stop(notifier);
}

void fibretry_notifier_pause(fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state != FIBRETRY_RUNNING)
        return;
    notifier->state = FIBRETRY_PAUSED;
    notifier->paused_ns = now_ns;
}

void fibretry_notifier_resume(fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state != FIBRETRY_PAUSED)
        return;
    const int64_t held_ns =
        fibretry_between(fibretry_max(notifier->paused_ns, notifier->armed_ns), now_ns);
    notifier->state = FIBRETRY_RUNNING;
    notifier->armed_ns = fibretry_add(notifier->armed_ns, held_ns);
    notifier->ended_ns = fibretry_max(notifier->ended_ns, now_ns);
}

void fibretry_notifier_retry_after(fibretry_notifier *notifier, int64_t now_ns, int64_t delay_ns)
{
    if (delay_ns <= 0)
        return;
    notifier->asked_ns = fibretry_max(notifier->asked_ns, fibretry_add(now_ns, delay_ns));
    notifier->armed_ns = fibretry_min(notifier->armed_ns, now_ns);
    notifier->ended_ns = now_ns; /* the server has answered, so there is no timeout to wait for */
}

fibretry_state fibretry_notifier_state(const fibretry_notifier *notifier)
{
    return notifier->state;
}

int64_t fibretry_notifier_due(const fibretry_notifier *notifier)
{
    if (notifier->state != FIBRETRY_RUNNING)
        return FIBRETRY_NEVER;
    int64_t delay_ns = 0;
    const fibretry_decision decision = plan(notifier, &delay_ns);
    const int64_t due_ns = fibretry_add(notifier->armed_ns, delay_ns);
    if (decision == FIBRETRY_RETRY)
        return due_ns;
    const int64_t end_ns = fibretry_add(notifier->request.begun_ns, notifier->policy.max_time_ns);
    return fibretry_min(notifier->ended_ns, fibretry_min(due_ns, end_ns));
}

int fibretry_notifier_timeout_ms(const fibretry_notifier *notifier, int64_t now_ns)
{
    if (notifier->state != FIBRETRY_RUNNING)
        return -1;
    const int64_t wait_ns = fibretry_between(now_ns, fibretry_notifier_due(notifier));
    const int64_t ms = wait_ns / FIBRETRY_MILLISECOND + (wait_ns % FIBRETRY_MILLISECOND > 0);
    return ms < INT_MAX ? (int)ms : INT_MAX;
}

/* The breaker is asked before the budget: an attempt that it admitted is withdrawn at no cost. */
static fibretry_decision begin_retry(fibretry_notifier *notifier, int64_t now_ns, int64_t *limit_ns)
{
    fibretry_request *request = &notifier->request;
    request->policy = &notifier->policy;
    const fibretry_decision decision = fibretry_request_attempt(request, now_ns, limit_ns);
    if (decision != FIBRETRY_RETRY || fibretry_budget_pay(request, now_ns))
        return decision;
    fibretry_request_end(request, now_ns, FIBRETRY_FAILED);
    return FIBRETRY_OUT_OF_BUDGET;
}

/* Moves on from the pending notification. False if it is skipped. */
static bool advance(fibretry_notifier *notifier, int64_t now_ns, fibretry_event *event)
{
    fibretry_request *request = &notifier->request;
    *event = (fibretry_event){.retry = request->retry,
                              .elapsed_ns = fibretry_between(request->first_failure_ns, now_ns),
                              .now_ns = now_ns};
    end_attempt(notifier, now_ns, FIBRETRY_TRY_AGAIN); /* no success was reported */
    event->decision = plan(notifier, &event->interval_ns);
    if (event->decision == FIBRETRY_RETRY)
        event->decision = begin_retry(notifier, now_ns, &event->limit_ns);
    notifier->is_attempting = event->decision == FIBRETRY_RETRY;
    if (!notifier->is_attempting && event->decision != FIBRETRY_OUT_OF_BUDGET &&
        event->decision != FIBRETRY_BREAKER_OPEN) {
        event->retry--;
        event->interval_ns = event->limit_ns = 0;
        fibretry_notifier_stop(notifier);
        return true;
    }
    notifier->skipped = event->decision;
    request->delay_ns = event->interval_ns;
    const bool is_timed = notifier->is_attempting && notifier->policy.timeout_ns != FIBRETRY_NEVER;
    arm_next_retry(notifier, is_timed ? fibretry_add(now_ns, event->limit_ns) : now_ns);
    if (notifier->is_attempting && !is_timed)
        notifier->ended_ns = FIBRETRY_NEVER;
    return notifier->is_attempting;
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
