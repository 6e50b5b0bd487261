/* Apart from specs.h, because the fuzz targets do without Criterion. */
#ifndef TESTS_SUPPORT_SAME_POLICY_H
#define TESTS_SUPPORT_SAME_POLICY_H

#include "fib/retry/fibretry.h"

#include <string.h>

static inline bool same_policy(const fibretry_policy *a, const fibretry_policy *b)
{
    return a->family == b->family && a->jitter == b->jitter && a->base_ns == b->base_ns &&
           a->cap_ns == b->cap_ns && a->deadline_ns == b->deadline_ns && a->retries == b->retries &&
           a->factor == b->factor && a->start == b->start && a->overshoot == b->overshoot &&
           a->jitter_percent == b->jitter_percent && a->delay_count == b->delay_count &&
           (a->delay_count == 0 ||
            memcmp(a->delays_ns, b->delays_ns, a->delay_count * sizeof(int64_t)) == 0);
}

#endif
