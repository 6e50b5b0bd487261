/* Durations that a person would write. */
#ifndef SIM_ADVICE_ROUNDING_H
#define SIM_ADVICE_ROUNDING_H

#include <stdint.h>

/* Each includes those before it. */
typedef enum {
    VERY_ROUND, /* 500 ms, 15 s, 2 h */
    ROUND,      /* 250 ms, 45 s, 90 min */
    TWO_DIGITS, /* 130 s, 17 min */
    PRECISE     /* five digits */
} Roundness;

typedef enum { DOWN, UP } Direction;

/* The nearest such duration on that side, which may be `ns` itself. From 1 ns to LONGEST_NS. */
int64_t round_duration(double ns, Roundness roundness, Direction direction);

/* To so many significant digits. `value` is above zero. */
double round_digits(double value, int digits, Direction direction);

#endif
