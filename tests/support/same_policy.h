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
           a->timeout_ns == b->timeout_ns && a->max_time_ns == b->max_time_ns &&
           a->budget == b->budget && a->budget_percent == b->budget_percent &&
           a->burst == b->burst && a->token_ratio == b->token_ratio &&
           a->breaker_percent == b->breaker_percent && a->breaker_window == b->breaker_window &&
           a->breaker_open_ns == b->breaker_open_ns &&
           (a->delay_count == 0 ||
            memcmp(a->delays_ns, b->delays_ns, a->delay_count * sizeof(int64_t)) == 0);
}

#endif
