#include "sim/model/walk.h"

#include "sim/model/recovery.h"

#include <math.h>

bool policy_can_give_up(const fibretry_policy *policy)
{
    return policy->retries != FIBRETRY_UNLIMITED || policy->deadline_ns != FIBRETRY_NEVER;
}

bool policy_is_random(const fibretry_policy *policy)
{
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED)
        return policy->base_ns > 0 && policy->cap_ns > policy->base_ns;
    if (policy->jitter == FIBRETRY_JITTER_PERCENT)
        return policy->jitter_percent > 0;
    return policy->jitter != FIBRETRY_JITTER_NONE;
}

bool policy_stalls(const fibretry_policy *policy)
{
    return fibretry_delay_window(policy, UINT64_MAX).high_ns == 0;
}

bool walk_check(const Policy *policy, Error *error)
{
    return !policy_stalls(&policy->rule) || policy->rule.retries != FIBRETRY_UNLIMITED ||
           fail_input(error,
                      "policy '%.80s' repeats a zero delay, so time never advances; give it a "
                      "delay above zero, or retries=N",
                      policy->spec);
}

double walk_retries_within(const fibretry_policy *policy, double seconds)
{
    double left_ns = seconds * NS_PER_SECOND;
    if (policy->deadline_ns != FIBRETRY_NEVER)
        left_ns = fmin(left_ns, (double)policy->deadline_ns);
    const uint64_t steady = fibretry_steady_retry(policy);
    double retries = 0;
    while (retries < (double)policy->retries) {
        /* Growing delays are taken in strides of 2%, and a list's one by one. */
        const bool is_last = retries + 1 >= (double)steady || retries > 0x1p63;
        const double stride = policy->family == FIBRETRY_LIST ? 1 : floor(1 + retries / 50);
        const fibretry_window window = fibretry_delay_window(
            policy, is_last ? steady : (uint64_t)(retries + (stride + 1) / 2));
        const double delay_ns = (double)window.low_ns / 2 + (double)window.high_ns / 2;
        if (is_last || delay_ns * stride >= left_ns) {
            retries += delay_ns > 0 ? ceil(left_ns / delay_ns) : 0;
            break;
        }
        left_ns -= delay_ns * stride;
        retries += stride;
    }
    return policy->retries == FIBRETRY_UNLIMITED ? retries : fmin(retries, (double)policy->retries);
}

double walk_latest_retry(const fibretry_policy *policy)
{
    enum { MOST_ADDED = 1 << 24 }; /* after so many, delays are taken to grow no more */
    if (!policy_can_give_up(policy))
        return HUGE_VAL;
    const double deadline_ns =
        policy->deadline_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)policy->deadline_ns;
    const uint64_t steady = fibretry_steady_retry(policy);
    double at_ns = 0;
    for (uint64_t retry = 1; retry <= policy->retries; retry++) {
        const double delay_ns = (double)fibretry_delay_window(policy, retry).high_ns;
        const bool is_last = retry >= steady || retry > MOST_ADDED;
        const double wanted = is_last ? (double)(policy->retries - retry + 1) : 1;
        if (at_ns + wanted * delay_ns > deadline_ns) {
            /* Jitter can land a retry on the deadline itself. */
            const double fitting = floor((deadline_ns - at_ns) / delay_ns);
            at_ns = policy_is_random(policy) ? deadline_ns : at_ns + fitting * delay_ns;
            break;
        }
        at_ns += wanted * delay_ns;
        if (is_last)
            break;
    }
    return at_ns / NS_PER_SECOND;
}
