/* One call with its retries. fibretry_call() and the simulator of steady traffic both run this. */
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
    const int64_t elapsed_ns = fibretry_between(request->first_failure_ns, now_ns);
    *limit_ns = fibretry_attempt_limit(request->policy, spent_ns);
    if (elapsed_ns - USUAL_LATENESS_NS > request->policy->deadline_ns)
        return FIBRETRY_PAST_DEADLINE;
    if (*limit_ns == 0)
        return FIBRETRY_PAST_MAX_TIME;
    return fibretry_breaker_admit(request, now_ns) ? FIBRETRY_RETRY : FIBRETRY_BREAKER_OPEN;
}

void fibretry_request_end(fibretry_request *request, int64_t now_ns, fibretry_outcome outcome)
{
    request->outcome = (uint8_t)outcome;
    fibretry_budget_record(request);
    fibretry_breaker_record(request, now_ns);
}

fibretry_decision fibretry_request_retry(fibretry_request *request, int64_t now_ns,
                                         int64_t retry_after_ns, uint64_t random_bits,
                                         int64_t *delay_ns)
{
    if (request->retry++ == 0)
        request->first_failure_ns = now_ns;
    const fibretry_decision decision =
        fibretry_plan(request, now_ns, retry_after_ns, random_bits, delay_ns);
    request->delay_ns = *delay_ns;
    if (decision != FIBRETRY_RETRY)
        return decision;
    return fibretry_budget_pay(request, now_ns) ? FIBRETRY_RETRY : FIBRETRY_OUT_OF_BUDGET;
}

const char *fibretry_decision_text(fibretry_decision decision)
{
    static const char *const texts[] = {
        "a retry is allowed",
        "no retries are left",
        "the next retry would pass the deadline",
        "the next retry would pass max-time",
        "the retry budget is spent",
        "the circuit breaker is open",
        "the policy is invalid, or its budget or breaker is not shared"};
    return (size_t)decision < sizeof texts / sizeof *texts ? texts[decision] : NULL;
}
