/* Arithmetic on the caller's times. Private to the library. */
#ifndef FIBRETRY_CLOCK_H
#define FIBRETRY_CLOCK_H

#include <stdint.h>

/* The time from `from` to `to`, saturated, and 0 if the clock went back. */
static inline int64_t fibretry_between(int64_t from, int64_t to)
{
    const uint64_t span = to > from ? (uint64_t)to - (uint64_t)from : 0;
    return span < INT64_MAX ? (int64_t)span : INT64_MAX;
}

#endif
