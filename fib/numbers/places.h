/*
 * Natural numbers in a base of about 2^43, whose digits are called places. If the base is a power
 * of ten, printing needs no change of radix.
 */
#ifndef FIB_NUMBERS_PLACES_H
#define FIB_NUMBERS_PLACES_H

#include "team.h"

#include <gmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The transform needs 64-bit limbs, a fused multiply-add, and each rounding kept as written. */
#if GMP_NUMB_BITS == 64 && (defined(__x86_64__) || defined(__aarch64__)) &&                        \
    !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
#define FIB_HAS_TRANSFORM 1
#else
#define FIB_HAS_TRANSFORM 0
#endif

/* radix^width, from 2^37 to 2^44. */
typedef struct {
    unsigned radix; /* 2 or 10 */
    unsigned width;
    int64_t value;
} FibBase;

/*
 * The sum of places[i] base^i. A carried number has each place from 0 to base - 1, and no zero on
 * top. Until then, places are any values under 2^53 in magnitude.
 */
typedef struct {
    int64_t *places;
    size_t count;
} FibNumber;

/* x a + y b + constant, with |x| + |y| and |constant| at most 5. It must not be negative. */
typedef struct {
    int x, y, constant;
} FibSum;

/* Replaces a and b by two carried sums. Each needs room for a place more than the longer has. */
void fib_places_mix(FibNumber *a, FibNumber *b, FibSum to_a, FibSum to_b, const FibBase *base,
                    FibTeam *team);

/* Adds a small constant and carries. The result must fit in the places that the number has. */
void fib_places_carry(FibNumber *number, int constant, const FibBase *base, FibTeam *team);

/*
 * The digits of a carried number above 0, in `text_base`: 10 for radix 10, or a power of 2 up to 32
 * for radix 2. Release it with free(). NULL if malloc() fails.
 */
char *fib_places_text(const FibNumber *number, bool negative, int text_base, const FibBase *base,
                      FibTeam *team);

/* Of a carried number, in radix 2. */
void fib_places_to_mpz(mpz_ptr result, const FibNumber *number, const FibBase *base, FibTeam *team);

#endif
