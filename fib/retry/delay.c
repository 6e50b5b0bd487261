/* Windows, actual delays and limits at any retry number, without state. */
#include "jitter.h"

fibretry_window fibretry_delay_window(const fibretry_policy *policy, uint64_t retry)
{
    if (policy->jitter != FIBRETRY_JITTER_DECORRELATED)
        return fibretry_window_around(policy, retry, fibretry_nominal_delay(policy, retry));
    int64_t high = fibretry_multiply(policy->base_ns, 3);
    for (; retry > 1 && high > 0 && high < policy->cap_ns; retry--)
        high = fibretry_multiply(high, 3);
    return (fibretry_window){policy->base_ns, fibretry_capped(policy, high)};
}

static int64_t growing_end(const fibretry_policy *policy, uint64_t retry)
{
    return policy->jitter == FIBRETRY_JITTER_DECORRELATED
               ? fibretry_delay_window(policy, retry).high_ns
               : fibretry_nominal_delay(policy, retry);
}

static uint64_t steady_growth(const fibretry_policy *policy)
{
    const int64_t final = growing_end(policy, UINT64_MAX);
    if (policy->family == FIBRETRY_LIST && policy->jitter != FIBRETRY_JITTER_DECORRELATED) {
        uint64_t retry = policy->delay_count;
        while (retry > 1 && growing_end(policy, retry - 1) == final)
            retry--;
        return retry;
    }
    uint64_t low = 1; /* the other families never shrink */
    for (uint64_t high = UINT64_MAX; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (growing_end(policy, middle) < final)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t fibretry_steady_retry(const fibretry_policy *policy)
{
    const uint64_t retry = steady_growth(policy);
    const bool first_differs = policy->jitter == FIBRETRY_JITTER_ONCE && policy->base_ns > 0;
    return retry == 1 && first_differs ? 2 : retry;
}

int64_t fibretry_actual_delay(const fibretry_policy *policy, uint64_t retry, int64_t previous_ns,
                              uint64_t random_bits)
{
    return fibretry_jittered(policy, retry, fibretry_nominal_delay(policy, retry),
                             retry > 1 ? previous_ns : 0, random_bits);
}

bool fibretry_may_wait(const fibretry_policy *policy, int64_t spent_ns, int64_t delay_ns)
{
    return policy->max_time_ns == FIBRETRY_NEVER ||
           fibretry_max(delay_ns, 0) < policy->max_time_ns - fibretry_max(spent_ns, 0);
}

int64_t fibretry_attempt_limit(const fibretry_policy *policy, int64_t spent_ns)
{
    if (policy->max_time_ns == FIBRETRY_NEVER)
        return policy->timeout_ns;
    return fibretry_min(policy->timeout_ns,
                        fibretry_between(fibretry_max(spent_ns, 0), policy->max_time_ns));
}

fibretry_decision fibretry_decide(const fibretry_policy *policy, uint64_t retry, int64_t elapsed_ns,
                                  int64_t delay_ns)
{
    if (retry > policy->retries)
        return FIBRETRY_OUT_OF_RETRIES;
    if (fibretry_add(fibretry_max(elapsed_ns, 0), fibretry_max(delay_ns, 0)) > policy->deadline_ns)
        return FIBRETRY_PAST_DEADLINE;
    return fibretry_may_wait(policy, elapsed_ns, delay_ns) ? FIBRETRY_RETRY
                                                           : FIBRETRY_PAST_MAX_TIME;
}

const char *fibretry_decision_text(fibretry_decision decision)
{
    static const char *const texts[] = {"a retry is allowed",
                                        "no retries are left",
                                        "the next retry would pass the deadline",
                                        "the next retry would pass max-time",
                                        "the retry budget is spent",
                                        "the circuit breaker is open"};
    return (size_t)decision < sizeof texts / sizeof *texts ? texts[decision] : NULL;
}
