/*
 * An attempt may fail at once or at its timeout, and jitter may fall anywhere in its window. The
 * worst case bounds all such runs, so its two figures come from different ones. With
 * `fixed:base=1s,deadline=3.5s,timeout=2s`, instant failures make 4 calls, and slower ones can
 * start a retry right on the deadline, for 2 + 3.5 + 2 = 7.5 s.
 *
 * An inner layer's whole call is one attempt of the layer outside it. The inner one goes on when
 * its caller has left, so the layers' calls multiply.
 */
#include "sim/model/worst_case.h"

#include "common/units.h"
#include "sim/model/walk.h"

#include <math.h>

typedef struct {
    Ns shortest, longest;
    bool is_unlimited; /* `longest` is then only the part that is known */
} Attempt;

static Ns limit_of(int64_t ns)
{
    return ns == FIBRETRY_NEVER ? HUGE_VALL : (Ns)ns;
}

/* The most that the limits allow, if every attempt takes this long. */
static double most_retries(const fibretry_policy *policy, Ns attempt)
{
    const Ns latest = fminl(limit_of(policy->deadline_ns),
                            limit_of(policy->max_time_ns) - 1 - attempt); /* must not reach it */
    if (isinf(attempt) || latest < 0)
        return 0;
    return isinf(latest)
               ? policy_retry_limit(policy)
               : walk_until(policy, DELAYS_SHORTEST, attempt, policy_retry_limit(policy), latest)
                     .count;
}

static Ns longest_call(const fibretry_policy *policy, Attempt attempt, double retries)
{
    const Ns max_time = limit_of(policy->max_time_ns);
    if (isinf(attempt.longest) || (attempt.is_unlimited && isfinite(max_time)))
        return max_time;
    if (retries == 0)
        return fminl(attempt.longest, max_time);
    const Ns last_start =
        isinf(retries)
            ? HUGE_VALL
            : walk_until(policy, DELAYS_LONGEST, attempt.longest, retries, HUGE_VALL).last_start;
    return fminl(fminl(last_start, limit_of(policy->deadline_ns)) + 2 * attempt.longest, max_time);
}

/* Under a time limit, the soonest way to give up may be a slow failure before a long delay. */
static Ns shortest_call(const fibretry_policy *policy, Attempt attempt)
{
    const Ns deadline = limit_of(policy->deadline_ns);
    const Ns max_time = limit_of(policy->max_time_ns);
    const Ns slow = attempt.is_unlimited ? HUGE_VALL : attempt.longest;
    if (isinf(attempt.shortest))
        return max_time;
    Ns shortest = max_time;
    if (policy->retries != FIBRETRY_UNLIMITED) {
        const Retries all = walk_until(policy, DELAYS_SHORTEST, attempt.shortest,
                                       policy_retry_limit(policy), HUGE_VALL);
        shortest = fminl(shortest, all.last_start + 2 * attempt.shortest);
    }
    Ns soonest = attempt.shortest; /* the latest attempt's failure, from the call's start */
    Ns latest = 0;                 /* the same at its latest, from the first failure */
    for (uint64_t retry = 1; retry <= policy->retries && soonest < shortest; retry++) {
        const bool stands_for_rest = retry > MOST_VISITED + policy->delay_count;
        const fibretry_window window =
            fibretry_delay_window(policy, stands_for_rest ? policy->retries : retry);
        const Ns wait = (Ns)window.high_ns;
        if (stands_for_rest || latest + wait > deadline)
            shortest = fminl(shortest, fmaxl(soonest, attempt.shortest + deadline - wait));
        if (stands_for_rest || slow + latest + wait >= max_time)
            shortest = fminl(shortest, fmaxl(soonest, max_time - wait));
        if (stands_for_rest)
            break;
        soonest += (Ns)window.low_ns + attempt.shortest;
        latest = fminl(latest + wait, deadline) + slow;
    }
    return shortest;
}

static Attempt cut_to_timeout(const fibretry_policy *policy, Attempt attempt)
{
    const Ns timeout = limit_of(policy->timeout_ns);
    if (isinf(timeout))
        return attempt;
    return (Attempt){fminl(attempt.shortest, timeout),
                     attempt.is_unlimited ? timeout : fminl(attempt.longest, timeout), false};
}

static Attempt attempt_of(double seconds)
{
    return (Attempt){0, roundl((Ns)seconds * NS_PER_SECOND), seconds == 0 && !signbit(seconds)};
}

static WorstCase one_layer(const fibretry_policy *policy, Attempt attempt)
{
    const double retries = most_retries(policy, attempt.shortest);
    const Ns longest = longest_call(policy, attempt, retries);
    return (WorstCase){.calls = retries + 1,
                       .longest = (double)longest / NS_PER_SECOND,
                       .attempts = retries + 1,
                       .slow_attempts = most_retries(policy, attempt.longest) + 1,
                       .attempt_time = (double)attempt.longest / NS_PER_SECOND,
                       .is_waits_alone =
                           attempt.is_unlimited && policy->max_time_ns == FIBRETRY_NEVER,
                       .saturates = isfinite(longest) && longest >= (Ns)INT64_MAX};
}

WorstCase worst_case(const fibretry_policy *policy, double attempt_time)
{
    return one_layer(policy, cut_to_timeout(policy, attempt_of(attempt_time)));
}

void worst_case_of_layers(WorstCase *layers, const Policy *policies, size_t count,
                          double attempt_time)
{
    Attempt attempt = attempt_of(attempt_time);
    for (size_t i = count; i-- > 0;) {
        const fibretry_policy *policy = &policies[i].rule;
        attempt = cut_to_timeout(policy, attempt);
        layers[i] = one_layer(policy, attempt);
        if (policies[i].has_least_waits && layers[i].attempts > 1) {
            layers[i].longest = (double)limit_of(policy->max_time_ns) / NS_PER_SECOND;
            layers[i].is_waits_alone = layers[i].saturates = false;
        }
        layers[i].calls *= i + 1 < count ? layers[i + 1].calls : 1;
        attempt = (Attempt){shortest_call(policy, attempt), attempt_of(layers[i].longest).longest,
                            layers[i].is_waits_alone};
    }
}
