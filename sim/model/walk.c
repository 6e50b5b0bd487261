#include "sim/model/walk.h"

#include "sim/model/recovery.h"

#include <math.h>

bool policy_has_time_limit(const fibretry_policy *policy)
{
    return policy->deadline_ns != FIBRETRY_NEVER || policy->max_time_ns != FIBRETRY_NEVER;
}

bool policy_can_give_up(const fibretry_policy *policy)
{
    return policy->retries != FIBRETRY_UNLIMITED || policy_has_time_limit(policy);
}

double policy_retry_limit(const fibretry_policy *policy)
{
    return policy->retries == FIBRETRY_UNLIMITED ? HUGE_VAL : (double)policy->retries;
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

double policy_attempt_time(const fibretry_policy *policy, double attempt_time)
{
    if (policy->timeout_ns == FIBRETRY_NEVER || signbit(attempt_time))
        return attempt_time;
    const double timeout = (double)policy->timeout_ns / NS_PER_SECOND;
    return attempt_time > 0 ? fmin(attempt_time, timeout) : timeout;
}

bool walk_check(const Policy *policy, double attempt_time, Error *error)
{
    return policy_attempt_time(&policy->rule, attempt_time) > 0 || !policy_stalls(&policy->rule) ||
           policy->rule.retries != FIBRETRY_UNLIMITED ||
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

Walk walk_start(const fibretry_policy *policy, Delays delays, double attempt_time)
{
    const int64_t attempt_ns =
        llround(fmin(policy_attempt_time(policy, attempt_time) * NS_PER_SECOND, LONGEST_NS));
    int64_t deadline_ns = policy->deadline_ns;
    /* max-time began one attempt before time 0, and a retry must start before it ends. */
    if (policy->max_time_ns != FIBRETRY_NEVER)
        deadline_ns = MIN(deadline_ns, policy->max_time_ns - attempt_ns - 1);
    return (Walk){
        .policy = policy, .delays = delays, .attempt_ns = attempt_ns, .deadline_ns = deadline_ns};
}

Walk walk_start_drawing(const fibretry_policy *policy, fibretry_backoff *backoff, uint64_t seed,
                        double attempt_time)
{
    fibretry_backoff_init(backoff, policy, seed);
    Walk walk = walk_start(policy, DELAYS_NOMINAL, attempt_time);
    walk.backoff = backoff;
    return walk;
}

double walk_deadline_ns(const Walk *walk)
{
    return walk->deadline_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)walk->deadline_ns;
}

static int64_t add_saturating(int64_t a_ns, int64_t b_ns)
{
    return a_ns < INT64_MAX - b_ns ? a_ns + b_ns : INT64_MAX;
}

/* When the latest attempt failed. Time 0 is already the end of the first one. */
static int64_t failed_at_ns(const Walk *walk)
{
    return add_saturating(walk->elapsed_ns, walk->retry > 0 ? walk->attempt_ns : 0);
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
    const int64_t failed_ns = failed_at_ns(walk);
    const fibretry_decision decision =
        walk->backoff ? fibretry_backoff_next(walk->backoff, failed_ns, &delay_ns)
                      : fibretry_decide(walk->policy, walk->retry + 1, failed_ns, delay_ns);
    if (decision != FIBRETRY_RETRY)
        return decision;
    const int64_t elapsed_ns = add_saturating(failed_ns, delay_ns);
    if (elapsed_ns > walk->deadline_ns) /* the library was not told of the first attempt's length */
        return FIBRETRY_PAST_MAX_TIME;
    walk_advance(walk, 1, (double)delay_ns);
    walk->elapsed_ns = elapsed_ns;
    walk->at_ns = elapsed_ns < INT64_MAX ? (double)elapsed_ns : walk->at_ns;
    return FIBRETRY_RETRY;
}

void walk_leap(Walk *walk, uint64_t count)
{
    walk_advance(walk, count, walk_delay_ns(walk, walk->retry + (count + 1) / 2));
}

double walk_retries_left(const Walk *walk)
{
    const int64_t delay_ns = whole_delay_ns(walk, walk->retry + 1);
    const double left = policy_retry_limit(walk->policy) - (double)walk->retry;
    if (walk->deadline_ns == FIBRETRY_NEVER)
        return left;
    const int64_t next_ns = add_saturating(failed_at_ns(walk), delay_ns);
    const int64_t gap_ns = add_saturating(delay_ns, walk->attempt_ns);
    if (next_ns > walk->deadline_ns)
        return 0;
    const int64_t after_next = gap_ns > 0 ? (walk->deadline_ns - next_ns) / gap_ns : 0;
    return gap_ns > 0 ? fmin(left, (double)after_next + 1) : left;
}

double walk_retries_within(const fibretry_policy *policy, double attempt_time, double seconds)
{
    enum { LEAP_SHARE = 50 }; /* growing delays are taken 2% at a time, and a list's one by one */
    Walk walk = walk_start(policy, DELAYS_MEAN, attempt_time);
    const double until_ns = fmin(seconds * NS_PER_SECOND, fmax(walk_deadline_ns(&walk), 0));
    const uint64_t steady = fibretry_steady_retry(policy);
    double retries = 0;
    while (walk.retry < policy->retries) {
        const double left_ns = until_ns - walk.at_ns;
        const bool is_steady = walk.retry + 1 >= steady || walk.retry > INT64_MAX;
        if (!is_steady)
            walk_leap(&walk, policy->family == FIBRETRY_LIST ? 1 : 1 + walk.retry / LEAP_SHARE);
        if (is_steady || walk.at_ns >= until_ns) {
            const double gap_ns = (is_steady ? walk_delay_ns(&walk, steady) : walk.delay_ns) +
                                  (double)walk.attempt_ns;
            retries += gap_ns > 0 ? ceil(left_ns / gap_ns) : 0;
            break;
        }
        retries = (double)walk.retry;
    }
    return fmin(retries, policy_retry_limit(policy));
}

Retries walk_until(const fibretry_policy *policy, Delays delays, Ns attempt, double most, Ns latest)
{
    const uint64_t steady = fibretry_steady_retry(policy);
    Ns start = -attempt; /* of the latest attempt */
    uint64_t done = 0;
    for (uint64_t run = 1; run > 0 && (double)done < most;) {
        const fibretry_window window = fibretry_delay_window(policy, done + 1 + run / 2);
        const Ns gap = attempt + (Ns)(delays == DELAYS_LONGEST ? window.high_ns : window.low_ns);
        if (done + 1 >= steady) {
            const Ns fitting = gap > 0 ? floorl((latest - start) / gap) : HUGE_VALL;
            const Ns rest = start + gap > latest ? 0 : fminl((Ns)most - (Ns)done, fitting);
            return (Retries){(double)((Ns)done + rest), gap > 0 ? start + rest * gap : start};
        }
        if (start + (Ns)run * gap > latest || (double)(done + run) > most || run >= steady - done) {
            run = run > 1 ? run / 2 | 1 : 0; /* odd, so that it has a middle */
            continue;
        }
        start += (Ns)run * gap;
        done += run;
        run = policy->family == FIBRETRY_LIST ? 1 : done / MOST_VISITED | 1;
    }
    return (Retries){(double)done, start};
}

static Retries until_it_gives_up(const fibretry_policy *policy, Delays delays, double attempt_time)
{
    const Walk walk = walk_start(policy, delays, attempt_time);
    return walk_until(policy, delays, (Ns)walk.attempt_ns, policy_retry_limit(policy),
                      policy_has_time_limit(policy) ? (Ns)walk.deadline_ns : HUGE_VALL);
}

double walk_most_retries(const fibretry_policy *policy, double attempt_time)
{
    return policy_has_time_limit(policy)
               ? until_it_gives_up(policy, DELAYS_SHORTEST, attempt_time).count
               : policy_retry_limit(policy);
}

double walk_fewest_retries(const fibretry_policy *policy, double attempt_time)
{
    return policy_has_time_limit(policy)
               ? until_it_gives_up(policy, DELAYS_LONGEST, attempt_time).count
               : policy_retry_limit(policy);
}

double walk_latest_retry(const fibretry_policy *policy, double attempt_time)
{
    if (!policy_can_give_up(policy))
        return HUGE_VAL;
    const Retries slowest = until_it_gives_up(policy, DELAYS_LONGEST, attempt_time);
    /* If a time limit stops it, shorter delays may fit in one more retry, right at the limit. */
    if (walk_most_retries(policy, attempt_time) > slowest.count)
        return (double)walk_start(policy, DELAYS_LONGEST, attempt_time).deadline_ns / NS_PER_SECOND;
    return slowest.count > 0 ? (double)slowest.last_start / NS_PER_SECOND : 0;
}
