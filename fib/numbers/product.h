/* Exact products of long numbers, by a transform on the processor's vector unit. */
#ifndef FIB_NUMBERS_PRODUCT_H
#define FIB_NUMBERS_PRODUCT_H

#include "places.h"

/* Whether this processor, in its present rounding mode, can run the functions below. */
bool fib_product_supported(void);

/* The most places that the shorter factor of a product may have. */
uint64_t fib_product_most_places(const FibBase *base);

/* The room that a product needs, in places, if neither factor has more than `places`. */
static inline uint64_t fib_product_places(uint64_t places)
{
    return 2 * places + 4;
}

/* The tables and the space for products whose factors have up to `places` each. */
typedef struct FibMultiplier FibMultiplier;

uint64_t fib_multiplier_bytes(uint64_t places, bool two_threads);

/* Release it with free(). NULL if there is no memory. */
FibMultiplier *fib_multiplier_new(const FibBase *base, size_t places, bool two_threads);

/* a = a b, not yet carried. The factors are carried and above 0. It is quicker if `b` is `a`. */
void fib_multiply(FibMultiplier *multiplier, FibNumber *a, const FibNumber *b);

/* Likewise a = a a and b = b b, which on two threads is quicker than one after the other. */
void fib_square_both(FibMultiplier *multiplier, FibNumber *a, FibNumber *b);

#endif
