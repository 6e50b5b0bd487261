/*
 * From a retry's number to its delay, and whether the limits allow it. A backoff takes the same
 * steps as the functions without state, and shares their file so that its own step makes no calls.
 */
#include "shared.h"

#include "growth.h"
#include "random.h"

int64_t fibretry_nominal_delay(const fibretry_policy *policy, uint64_t retry)
{
    const uint64_t steps = retry > 0 ? retry - 1 : 0;
    const double coarse =
        policy->family == FIBRETRY_EXPONENTIAL ? fibretry_coarse_power(policy, steps) : 1;
    return fibretry_min(policy->cap_ns, fibretry_grow(policy, steps, coarse));
}

static inline fibretry_window window_around(const fibretry_policy *policy, uint64_t retry,
                                            int64_t nominal)
{
    switch (policy->jitter) {
    case FIBRETRY_JITTER_ONCE:
        return (fibretry_window){retry > 1 ? nominal : 0, nominal};
    case FIBRETRY_JITTER_FULL:
        return (fibretry_window){0, nominal};
    case FIBRETRY_JITTER_EQUAL:
        return (fibretry_window){nominal - nominal / 2, nominal};
    case FIBRETRY_JITTER_PERCENT: {
        const int64_t share = fibretry_round((double)nominal * (policy->jitter_percent * 0.01));
        const int64_t spread = fibretry_min(share, nominal);
        const int64_t high = fibretry_add(nominal, spread);
        return (fibretry_window){nominal - spread,
                                 policy->overshoot ? high : fibretry_min(policy->cap_ns, high)};
    }
    default:
        return (fibretry_window){nominal, nominal};
    }
}

/* Uniform on the whole nanoseconds from `low` to `low + width`. A width of 0 is no special case. */
static inline int64_t uniform(int64_t low, int64_t width, uint64_t random_bits)
{
    return low + fibretry_min((int64_t)(fibretry_unit(random_bits) * ((double)width + 1)), width);
}

static inline int64_t jittered(const fibretry_policy *policy, uint64_t retry, int64_t nominal,
                               int64_t previous, uint64_t random_bits)
{
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED) {
        const double from = (double)fibretry_max(previous, policy->base_ns);
        const double offset = fibretry_unit(random_bits) * (3 * from - (double)policy->base_ns + 1);
        const int64_t room = policy->cap_ns - policy->base_ns;
        return policy->base_ns + (offset < 0x1p63 ? fibretry_min((int64_t)offset, room) : room);
    }
    const fibretry_window window = window_around(policy, retry, nominal);
    return uniform(window.low_ns, window.high_ns - window.low_ns, random_bits);
}

fibretry_window fibretry_delay_window(const fibretry_policy *policy, uint64_t retry)
{
    if (policy->jitter != FIBRETRY_JITTER_DECORRELATED)
        return window_around(policy, retry, fibretry_nominal_delay(policy, retry));
    int64_t high = fibretry_multiply(policy->base_ns, 3);
    for (; retry > 1 && high > 0 && high < policy->cap_ns; retry--)
        high = fibretry_multiply(high, 3);
    return (fibretry_window){policy->base_ns, fibretry_min(policy->cap_ns, high)};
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
    return jittered(policy, retry, fibretry_nominal_delay(policy, retry),
                    retry > 1 ? previous_ns : 0, random_bits);
}

static inline bool is_in_time(const fibretry_policy *policy, int64_t due_ns)
{
    return due_ns < policy->max_time_ns || policy->max_time_ns == FIBRETRY_NEVER;
}

bool fibretry_may_wait(const fibretry_policy *policy, int64_t spent_ns, int64_t delay_ns)
{
    return is_in_time(policy, fibretry_add(fibretry_max(spent_ns, 0), fibretry_max(delay_ns, 0)));
}

int64_t fibretry_attempt_limit(const fibretry_policy *policy, int64_t spent_ns)
{
    if (policy->max_time_ns == FIBRETRY_NEVER)
        return policy->timeout_ns;
    return fibretry_min(policy->timeout_ns,
                        fibretry_between(fibretry_max(spent_ns, 0), policy->max_time_ns));
}

static inline fibretry_decision decide(const fibretry_policy *policy, uint64_t retry,
                                       int64_t due_ns)
{
    if (retry > policy->retries)
        return FIBRETRY_OUT_OF_RETRIES;
    if (due_ns > policy->deadline_ns)
        return FIBRETRY_PAST_DEADLINE;
    return is_in_time(policy, due_ns) ? FIBRETRY_RETRY : FIBRETRY_PAST_MAX_TIME;
}

fibretry_decision fibretry_decide(const fibretry_policy *policy, uint64_t retry, int64_t elapsed_ns,
                                  int64_t delay_ns)
{
    return decide(policy, retry,
                  fibretry_add(fibretry_max(elapsed_ns, 0), fibretry_max(delay_ns, 0)));
}

/*
 * A server names one moment to all its clients. Jittered ones spread after it as widely as their
 * jitter would have, and over a tenth of the wait at least, but not so far as to pass a limit.
 */
static int64_t spread_after(const fibretry_request *request, int64_t asked_ns, int64_t longest_ns,
                            uint64_t random_bits)
{
    const fibretry_policy *policy = request->policy;
    if (policy->jitter == FIBRETRY_JITTER_NONE ||
        (policy->jitter == FIBRETRY_JITTER_PERCENT && policy->jitter_percent == 0))
        return asked_ns;
    const fibretry_window window = fibretry_delay_window(policy, request->retry);
    const bool is_once = policy->jitter == FIBRETRY_JITTER_ONCE; /* those must be spread anew */
    const int64_t own = is_once ? window.high_ns : window.high_ns - window.low_ns;
    const int64_t width =
        fibretry_min(fibretry_max(own, asked_ns / 10), fibretry_between(asked_ns, longest_ns));
    return uniform(asked_ns, width, random_bits);
}

fibretry_decision fibretry_plan(const fibretry_request *request, int64_t from_ns,
                                int64_t retry_after_ns, uint64_t random_bits, int64_t *delay_ns)
{
    const fibretry_policy *policy = request->policy;
    const int64_t spent_ns = fibretry_between(request->begun_ns, from_ns);
    const int64_t elapsed_ns = fibretry_between(request->first_failure_ns, from_ns);
    *delay_ns = fibretry_actual_delay(policy, request->retry, request->delay_ns, random_bits);
    if (retry_after_ns > *delay_ns) {
        const int64_t longest_ns =
            fibretry_min(policy->deadline_ns - elapsed_ns, policy->max_time_ns - 1 - spent_ns);
        *delay_ns = spread_after(request, retry_after_ns, longest_ns, fibretry_mix(random_bits, 0));
    }
    const fibretry_decision limit = fibretry_decide(policy, request->retry, elapsed_ns, *delay_ns);
    const bool has_time = fibretry_may_wait(policy, spent_ns, *delay_ns);
    return limit == FIBRETRY_RETRY && !has_time ? FIBRETRY_PAST_MAX_TIME : limit;
}

fibretry_status fibretry_backoff_init(fibretry_backoff *backoff, const fibretry_policy *policy,
                                      uint64_t seed)
{
    if (fibretry_policy_check(policy, NULL) != FIBRETRY_OK)
        return FIBRETRY_INVALID;
    *backoff = (fibretry_backoff){.policy = *policy,
                                  .random = {fibretry_mix(seed, 0), fibretry_mix(seed, 1)}};
    fibretry_backoff_reset(backoff);
    return FIBRETRY_OK;
}

void fibretry_backoff_reset(fibretry_backoff *backoff)
{
    backoff->retry = 0;
    backoff->nominal_ns = -1;
    backoff->previous_ns = 0;
    backoff->coarse_power = 1;
}

static void grow(fibretry_backoff *backoff)
{
    const fibretry_policy *policy = &backoff->policy;
    if (backoff->nominal_ns == policy->cap_ns && policy->family != FIBRETRY_LIST)
        return;
    if (policy->family == FIBRETRY_EXPONENTIAL && backoff->retry % FIBRETRY_COARSE_STEP == 0)
        backoff->coarse_power = fibretry_coarse_power(policy, backoff->retry);
    backoff->nominal_ns =
        fibretry_min(policy->cap_ns, fibretry_grow(policy, backoff->retry, backoff->coarse_power));
}

fibretry_decision fibretry_backoff_next(fibretry_backoff *backoff, int64_t elapsed_ns,
                                        int64_t *delay_ns)
{
    grow(backoff);
    backoff->retry += backoff->retry < UINT64_MAX - 1;
    const uint64_t bits = fibretry_random_next(&backoff->random[0], &backoff->random[1]);
    *delay_ns =
        jittered(&backoff->policy, backoff->retry, backoff->nominal_ns, backoff->previous_ns, bits);
    backoff->previous_ns = *delay_ns;
    return decide(&backoff->policy, backoff->retry,
                  fibretry_add(fibretry_max(elapsed_ns, 0), *delay_ns));
}
