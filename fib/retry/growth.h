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
extern const int64_t fibretry_fibonacci[FIBRETRY_FIBONACCI_COUNT];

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

static inline int64_t fibretry_capped(const fibretry_policy *policy, int64_t ns)
{
    return ns < policy->cap_ns ? ns : policy->cap_ns;
}

#endif
