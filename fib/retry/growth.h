/* Nominal delays. Private to the library, and inline so that a backoff's step makes no calls. */
#ifndef FIBRETRY_GROWTH_H
#define FIBRETRY_GROWTH_H

#include "fibretry.h"

/*
 * factor^n is taken as factor^(n - n % 16) * factor^(n % 16), so that a backoff can keep the first
 * part for 16 retries and still agree to the bit with fibretry_nominal_delay().
 */
enum { FIBRETRY_COARSE_STEP = 16 };

/* F(0) to F(92), the last that fits. */
enum { FIBRETRY_FIBONACCI_COUNT = 93 };
/* clang-format off */
static const int64_t fibretry_fibonacci[FIBRETRY_FIBONACCI_COUNT] = {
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
static inline double fibretry_power(double factor, uint64_t n)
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

static inline double fibretry_coarse_power(const fibretry_policy *policy, uint64_t steps)
{
    return fibretry_power(policy->factor, steps - steps % FIBRETRY_COARSE_STEP);
}

/* To the nearest nanosecond; `ns` is not negative. */
static inline int64_t fibretry_round(double ns)
{
    if (ns >= 0x1p63)
        return INT64_MAX;
    return (int64_t)(ns < 0x1p52 ? ns + 0.5 : ns);
}

static inline int64_t fibretry_multiply(int64_t ns, uint64_t times)
{
    int64_t product = 0;
    return __builtin_mul_overflow(ns, times, &product) ? INT64_MAX : product;
}

/* g(steps + 1), saturated. */
static inline int64_t fibretry_grow(const fibretry_policy *policy, uint64_t steps, double coarse)
{
    switch (policy->family) {
    case FIBRETRY_LINEAR:
        return fibretry_multiply(policy->base_ns, steps + 1);
    case FIBRETRY_EXPONENTIAL: {
        const double power = coarse * fibretry_power(policy->factor, steps % FIBRETRY_COARSE_STEP);
        const int64_t ns = fibretry_round((double)policy->base_ns * power);
        return power > 1 && ns > policy->base_ns ? ns : policy->base_ns;
    }
    case FIBRETRY_FIBONACCI:
        if (steps >= FIBRETRY_FIBONACCI_COUNT || policy->start >= FIBRETRY_FIBONACCI_COUNT - steps)
            return policy->base_ns > 0 ? INT64_MAX : 0;
        return fibretry_multiply(policy->base_ns,
                                 (uint64_t)fibretry_fibonacci[policy->start + steps]);
    case FIBRETRY_LIST:
        return policy->delays_ns[steps < policy->delay_count ? steps : policy->delay_count - 1];
    default:
        return policy->base_ns;
    }
}

#endif
