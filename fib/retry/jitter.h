/* From a nominal delay to an actual one. Private to the library, and inline for speed. */
#ifndef FIBRETRY_JITTER_H
#define FIBRETRY_JITTER_H

#include "clock.h"
#include "growth.h"
#include "random.h"

static inline fibretry_window fibretry_window_around(const fibretry_policy *policy, uint64_t retry,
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
        const int64_t spread = share < nominal ? share : nominal;
        const int64_t high = fibretry_add(nominal, spread);
        return (fibretry_window){nominal - spread,
                                 policy->overshoot ? high : fibretry_capped(policy, high)};
    }
    default:
        return (fibretry_window){nominal, nominal};
    }
}

/* Uniform on the whole nanoseconds from `low` to `low + width`. A width of 0 is no special case. */
static inline int64_t fibretry_spread(int64_t low, double width, uint64_t random_bits)
{
    const double offset = fibretry_unit(random_bits) * (width + 1);
    return offset < 0x1p63 ? fibretry_add(low, (int64_t)offset) : INT64_MAX;
}

static inline int64_t fibretry_jittered(const fibretry_policy *policy, uint64_t retry,
                                        int64_t nominal, int64_t previous, uint64_t random_bits)
{
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED) {
        const double from = (double)(previous > policy->base_ns ? previous : policy->base_ns);
        const double width = 3 * from - (double)policy->base_ns;
        return fibretry_capped(policy, fibretry_spread(policy->base_ns, width, random_bits));
    }
    const fibretry_window window = fibretry_window_around(policy, retry, nominal);
    const int64_t delay =
        fibretry_spread(window.low_ns, (double)(window.high_ns - window.low_ns), random_bits);
    return delay < window.high_ns ? delay : window.high_ns;
}

#endif
