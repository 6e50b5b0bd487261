/* One call with its retries. fibretry_call() and the simulator of steady traffic both run this. */
#include "jitter.h"
#include "shared.h"

/* A timer is always a little late, and that must not cost a retry that was due by the deadline. */
static const int64_t USUAL_LATENESS_NS = 100 * FIBRETRY_MILLISECOND;

void fibretry_policy_share(fibretry_policy *policy, fibretry_budget *budget,
                           fibretry_breaker *breaker)
{
    if (budget)
        *budget = fibretry_budget_of(policy);
    if (breaker)
        *breaker = fibretry_breaker_of(policy);
    policy->shared_budget = budget;
    policy->shared_breaker = breaker;
}

bool fibretry_can_run(const fibretry_policy *policy)
{
    return fibretry_policy_check(policy, NULL) == FIBRETRY_OK &&
           (policy->shared_budget || policy->budget == FIBRETRY_BUDGET_NONE) &&
           (policy->shared_breaker || policy->breaker_percent == 0);
}

/*
 * A server names one moment to all its clients. Jittered ones spread after it as widely as their
 * jitter would have, and over a tenth of the wait at least, but not so far as to pass a limit.
 */
static int64_t spread_after(const fibretry_policy *policy, const fibretry_wait *wait)
{
    const int64_t asked = wait->retry_after_ns;
    const bool is_once = policy->jitter == FIBRETRY_JITTER_ONCE; /* those must be spread anew */
    if (policy->jitter == FIBRETRY_JITTER_NONE ||
        (policy->jitter == FIBRETRY_JITTER_PERCENT && policy->jitter_percent == 0))
        return asked;
    const fibretry_window window = fibretry_delay_window(policy, wait->retry);
    const int64_t own = is_once ? window.high_ns : window.high_ns - window.low_ns;
    const int64_t longest = fibretry_min(fibretry_between(wait->elapsed_ns, policy->deadline_ns),
                                         fibretry_between(wait->spent_ns, policy->max_time_ns - 1));
    const int64_t width =
        fibretry_min(fibretry_max(own, asked / 10), fibretry_between(asked, longest));
    return fibretry_min(asked + width,
                        fibretry_spread(asked, (double)width, fibretry_mix(wait->random_bits, 0)));
}

fibretry_decision fibretry_plan(const fibretry_policy *policy, const fibretry_wait *wait,
                                int64_t *delay_ns)
{
    *delay_ns = fibretry_actual_delay(policy, wait->retry, wait->previous_ns, wait->random_bits);
    if (wait->retry_after_ns > *delay_ns)
        *delay_ns = spread_after(policy, wait);
    const fibretry_decision decision =
        fibretry_decide(policy, wait->retry, wait->elapsed_ns, *delay_ns);
    return decision != FIBRETRY_RETRY || fibretry_may_wait(policy, wait->spent_ns, *delay_ns)
               ? decision
               : FIBRETRY_PAST_MAX_TIME;
}

fibretry_decision fibretry_decide_late(const fibretry_policy *policy, int64_t spent_ns,
                                       int64_t elapsed_ns)
{
    if (elapsed_ns - USUAL_LATENESS_NS > policy->deadline_ns)
        return FIBRETRY_PAST_DEADLINE;
    return fibretry_may_wait(policy, spent_ns, 0) ? FIBRETRY_RETRY : FIBRETRY_PAST_MAX_TIME;
}

void fibretry_request_begin(fibretry_request *request, const fibretry_policy *policy,
                            fibretry_budget *budget, fibretry_breaker *breaker, int64_t now_ns)
{
    *request = (fibretry_request){.policy = policy,
                                  .budget = budget,
                                  .breaker = breaker,
                                  .begun_ns = now_ns,
                                  .first_failure_ns = FIBRETRY_NEVER};
    if (budget)
        fibretry_budget_note_call(budget);
}

fibretry_decision fibretry_request_attempt(fibretry_request *request, int64_t now_ns,
                                           int64_t *limit_ns)
{
    const int64_t spent_ns = fibretry_between(request->begun_ns, now_ns);
    const fibretry_decision decision = fibretry_decide_late(
        request->policy, spent_ns, fibretry_between(request->first_failure_ns, now_ns));
    *limit_ns = fibretry_attempt_limit(request->policy, spent_ns);
    if (decision != FIBRETRY_RETRY)
        return decision;
    return fibretry_breaker_admit(request->breaker, now_ns, &request->epoch)
               ? FIBRETRY_RETRY
               : FIBRETRY_BREAKER_OPEN;
}

void fibretry_request_end(fibretry_request *request, int64_t now_ns, fibretry_outcome outcome)
{
    request->outcome = (uint8_t)outcome;
    fibretry_budget_record(request->budget, outcome, request->paid);
    fibretry_breaker_record(request->breaker, now_ns, outcome, request->epoch);
}

fibretry_decision fibretry_request_retry(fibretry_request *request, int64_t now_ns,
                                         int64_t retry_after_ns, uint64_t random_bits,
                                         int64_t *delay_ns)
{
    if (request->retry++ == 0)
        request->first_failure_ns = now_ns;
    const fibretry_wait wait = {.retry = request->retry,
                                .random_bits = random_bits,
                                .spent_ns = fibretry_between(request->begun_ns, now_ns),
                                .elapsed_ns = fibretry_between(request->first_failure_ns, now_ns),
                                .previous_ns = request->delay_ns,
                                .retry_after_ns = retry_after_ns};
    const fibretry_decision decision = fibretry_plan(request->policy, &wait, delay_ns);
    request->delay_ns = *delay_ns;
    if (decision != FIBRETRY_RETRY)
        return decision;
    return fibretry_budget_pay(request->budget, now_ns, request->outcome, &request->paid)
               ? FIBRETRY_RETRY
               : FIBRETRY_OUT_OF_BUDGET;
}
