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

static int64_t whole_delay_ns(const Walk *walk, uint64_t retry)
{
    if (walk->delays == DELAYS_NOMINAL)
        return fibretry_nominal_delay(walk->policy, retry);
    const fibretry_window window = fibretry_delay_window(walk->policy, retry);
    if (walk->delays == DELAYS_MEAN)
        return window.low_ns + (window.high_ns - window.low_ns) / 2;
    return walk->delays == DELAYS_SHORTEST ? window.low_ns : window.high_ns;
}

double walk_delay_ns(const Walk *walk, uint64_t retry)
{
    if (walk->delays != DELAYS_MEAN)
        return (double)whole_delay_ns(walk, retry);
    /* Not rounded, or a window from 0 to 1 ns would seem to take no time. */
    const fibretry_window window = fibretry_delay_window(walk->policy, retry);
    return (double)window.low_ns / 2 + (double)window.high_ns / 2;
}

fibretry_decision walk_next(Walk *walk)
{
    int64_t delay_ns = walk->backoff ? 0 : whole_delay_ns(walk, walk->retry + 1);
    const fibretry_decision decision =
        walk->backoff ? fibretry_backoff_next(walk->backoff, walk->elapsed_ns, &delay_ns)
                      : fibretry_decide(walk->policy, walk->retry + 1, walk->elapsed_ns, delay_ns);
    if (decision != FIBRETRY_RETRY)
        return decision;
    const bool saturates = delay_ns >= INT64_MAX - walk->elapsed_ns;
    walk->retry++;
    walk->delay_ns = (double)delay_ns;
    walk->elapsed_ns = saturates ? INT64_MAX : walk->elapsed_ns + delay_ns;
    walk->at_ns = saturates ? walk->at_ns + walk->delay_ns : (double)walk->elapsed_ns;
    return FIBRETRY_RETRY;
}

void walk_leap(Walk *walk, uint64_t count)
{
    walk->delay_ns = walk_delay_ns(walk, walk->retry + (count + 1) / 2);
    walk->retry += count;
    walk->at_ns += (double)count * walk->delay_ns;
    walk->elapsed_ns = walk->at_ns < (double)INT64_MAX ? (int64_t)walk->at_ns : INT64_MAX;
}

double walk_retries_left(const Walk *walk)
{
    const fibretry_policy *policy = walk->policy;
    const int64_t delay_ns = whole_delay_ns(walk, walk->retry + 1);
    const double left =
        policy->retries == FIBRETRY_UNLIMITED ? HUGE_VAL : (double)(policy->retries - walk->retry);
    if (policy->deadline_ns == FIBRETRY_NEVER || delay_ns == 0)
        return left;
    const int64_t fitting = (policy->deadline_ns - walk->elapsed_ns) / delay_ns;
    return fmin(left, (double)fitting);
}

static double deadline_ns(const fibretry_policy *policy)
{
    return policy->deadline_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)policy->deadline_ns;
}

double walk_retries_within(const fibretry_policy *policy, double seconds)
{
    enum { LEAP_SHARE = 50 }; /* growing delays are taken 2% at a time, and a list's one by one */
    const double until_ns = fmin(seconds * NS_PER_SECOND, deadline_ns(policy));
    const uint64_t steady = fibretry_steady_retry(policy);
    double retries = 0;
    for (Walk walk = walk_start(policy, DELAYS_MEAN); walk.retry < policy->retries;) {
        const double left_ns = until_ns - walk.at_ns;
        const bool is_steady = walk.retry + 1 >= steady || walk.retry > INT64_MAX;
        if (!is_steady)
            walk_leap(&walk, policy->family == FIBRETRY_LIST ? 1 : 1 + walk.retry / LEAP_SHARE);
        if (is_steady || walk.at_ns >= until_ns) {
            const double delay_ns = is_steady ? walk_delay_ns(&walk, steady) : walk.delay_ns;
            retries += delay_ns > 0 ? ceil(left_ns / delay_ns) : 0;
            break;
        }
        retries = (double)walk.retry;
    }
    return policy->retries == FIBRETRY_UNLIMITED ? retries : fmin(retries, (double)policy->retries);
}

double walk_latest_retry(const fibretry_policy *policy)
{
    enum { MOST_VISITED = 1 << 24 }; /* after so many, delays are taken to grow no more */
    if (!policy_can_give_up(policy))
        return HUGE_VAL;
    const uint64_t steady = fibretry_steady_retry(policy);
    Walk walk = walk_start(policy, DELAYS_LONGEST);
    while (walk.retry + 1 < steady && walk.retry < MOST_VISITED &&
           walk_next(&walk) == FIBRETRY_RETRY)
        continue;
    const double delay_ns = walk_delay_ns(&walk, walk.retry + 1);
    const double left = delay_ns > 0 ? walk_retries_left(&walk) : 0;
    /* Where the deadline is what stops it, jitter can land a retry on the deadline itself. */
    if (policy_is_random(policy) && delay_ns > 0 && left < (double)(policy->retries - walk.retry))
        return deadline_ns(policy) / NS_PER_SECOND;
    return (walk.at_ns + left * delay_ns) / NS_PER_SECOND;
}
