/*
 * From a retry's number to its delay, and whether the limits allow it. A backoff takes the same
 * steps as the functions without state, and shares their file so that its own step makes no calls.
 */
#include "shared.h"

#include "random.h"

/*
 * factor^n is taken as factor^(n - n % 16) * factor^(n % 16), so that a backoff can keep the first
 * part for 16 retries and still agree to the bit with fibretry_nominal_delay().
 */
enum { COARSE_STEP = 16 };

/* F(0) to F(92), the last that fits. */
enum { FIBONACCI_COUNT = 93 };
/* clang-format off */
static const int64_t FIBONACCI[FIBONACCI_COUNT] = {
    0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597, 2584, 4181, 6765, 10946,
    17711, 28657, 46368, 75025, 121393, 196418, 317811, 514229, 832040, 1346269, 2178309, 3524578,
    5702887, 9227465, 14930352, 24157817, 39088169, 63245986, 102334155, 165580141, 267914296,
    433494437, 701408733, 1134903170, 1836311903, 2971215073, 4807526976, 7778742049, 12586269025,
    20365011074, 32951280099, 53316291173, 86267571272, 139583862445, 225851433717, 365435296162,
    591286729879, 956722026041, 1548008755920, 2504730781961, 4052739537881, 6557470319842,
    10610209857723, 17167680177565, 27777890035288, 44945570212853, 72723460248141, 117669030460994,
    190392490709135, 308061521170129, 498454011879264, 806515533049393, 1304969544928657,
    2111485077978050, 3416454622906707, 5527939700884757, 8944394323791464, 14472334024676221,
    23416728348467685, 37889062373143906, 61305790721611591, 99194853094755497, 160500643816367088,
    259695496911122585, 420196140727489673, 679891637638612258, 1100087778366101931,
    1779979416004714189, 2880067194370816120, 4660046610375530309, 7540113804746346429,
};
/* clang-format on */

/* By squaring. It stops at 2^64, where any base but 0 has saturated. */
static inline double power_of(double factor, uint64_t n)
{
    double power = 1;
    for (; n > 0; n >>= 1) {
        if (factor >= 0x1p64)
            return 0x1p64;
        power *= n & 1 ? factor : 1;
        factor *= factor;
    }
    return power;
}

static inline double coarse_power(const fibretry_policy *policy, uint64_t steps)
{
    return power_of(policy->factor, steps - steps % COARSE_STEP);
}

/* To the nearest nanosecond; `ns` is not negative. */
static inline int64_t round_ns(double ns)
{
    if (ns >= 0x1p63)
        return INT64_MAX;
    return (int64_t)(ns < 0x1p52 ? ns + 0.5 : ns);
}

static inline int64_t multiply(int64_t ns, uint64_t times)
{
    int64_t product = 0;
    return __builtin_mul_overflow(ns, times, &product) ? INT64_MAX : product;
}

/* g(steps + 1), saturated. */
static inline int64_t grow(const fibretry_policy *policy, uint64_t steps, double coarse)
{
    switch (policy->family) {
    case FIBRETRY_LINEAR:
        return multiply(policy->base_ns, steps + 1);
    case FIBRETRY_EXPONENTIAL: {
        const double power = coarse * power_of(policy->factor, steps % COARSE_STEP);
        const int64_t ns = round_ns((double)policy->base_ns * power);
        return power > 1 && ns > policy->base_ns ? ns : policy->base_ns;
    }
    case FIBRETRY_FIBONACCI:
        if (steps >= FIBONACCI_COUNT || policy->start >= FIBONACCI_COUNT - steps)
            return policy->base_ns > 0 ? INT64_MAX : 0;
        return multiply(policy->base_ns, (uint64_t)FIBONACCI[policy->start + steps]);
    case FIBRETRY_LIST:
        return policy->delays_ns[steps < policy->delay_count ? steps : policy->delay_count - 1];
    default:
        return policy->base_ns;
    }
}

int64_t fibretry_nominal_delay(const fibretry_policy *policy, uint64_t retry)
{
    const uint64_t steps = retry > 0 ? retry - 1 : 0;
    const double coarse = policy->family == FIBRETRY_EXPONENTIAL ? coarse_power(policy, steps) : 1;
    return fibretry_min(policy->cap_ns, grow(policy, steps, coarse));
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
        const int64_t share = round_ns((double)nominal * (policy->jitter_percent * 0.01));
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
    int64_t high = multiply(policy->base_ns, 3);
    for (; retry > 1 && high > 0 && high < policy->cap_ns; retry--)
        high = multiply(high, 3);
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

static void advance_nominal(fibretry_backoff *backoff)
{
    const fibretry_policy *policy = &backoff->policy;
    if (backoff->nominal_ns == policy->cap_ns && policy->family != FIBRETRY_LIST)
        return;
    if (policy->family == FIBRETRY_EXPONENTIAL && backoff->retry % COARSE_STEP == 0)
        backoff->coarse_power = coarse_power(policy, backoff->retry);
    backoff->nominal_ns =
        fibretry_min(policy->cap_ns, grow(policy, backoff->retry, backoff->coarse_power));
}

fibretry_decision fibretry_backoff_next(fibretry_backoff *backoff, int64_t elapsed_ns,
                                        int64_t *delay_ns)
{
    advance_nominal(backoff);
    backoff->retry += backoff->retry < UINT64_MAX - 1;
    const uint64_t bits = fibretry_random_next(&backoff->random[0], &backoff->random[1]);
    *delay_ns =
        jittered(&backoff->policy, backoff->retry, backoff->nominal_ns, backoff->previous_ns, bits);
    backoff->previous_ns = *delay_ns;
    return decide(&backoff->policy, backoff->retry,
                  fibretry_add(fibretry_max(elapsed_ns, 0), *delay_ns));
}
