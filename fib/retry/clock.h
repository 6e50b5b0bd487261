/* Arithmetic on times that saturates. Private to the project. */
#ifndef FIBRETRY_CLOCK_H
#define FIBRETRY_CLOCK_H

#include <stdint.h>

static inline int64_t fibretry_add(int64_t a, int64_t not_negative)
{
    int64_t sum = 0;
    return __builtin_add_overflow(a, not_negative, &sum) ? INT64_MAX : sum;
}

static inline int64_t fibretry_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t fibretry_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The time from `from` to `to`, saturated, and 0 if the clock went back. */
static inline int64_t fibretry_between(int64_t from, int64_t to)
{
    const uint64_t span = to > from ? (uint64_t)to - (uint64_t)from : 0;
    return span < INT64_MAX ? (int64_t)span : INT64_MAX;
}

#endif
