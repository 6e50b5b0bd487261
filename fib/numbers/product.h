/* Exact products of long numbers, by a transform on the processor's vector unit. */
#ifndef FIB_NUMBERS_PRODUCT_H
#define FIB_NUMBERS_PRODUCT_H

#include "places.h"

/* The lanes of the widest vectors that can run the functions below: 8, 4, or 0 if none can. */
unsigned fib_product_lanes(void);

/* The most places that the shorter factor of a product may have. */
uint64_t fib_product_most_places(const FibBase *base);

/* The room that a product needs, in places, if neither factor has more than `places`. */
static inline uint64_t fib_product_places(uint64_t places)
{
    return 2 * places + 4;
}

/* As malloc(), for a long number or its text. */
void *fib_allocate(size_t bytes);

/* The tables and the space for products whose factors have up to `places` each. */
typedef struct FibMultiplier FibMultiplier;

uint64_t fib_multiplier_bytes(uint64_t places);

/* `lanes` is 4 or fib_product_lanes(). Release it with free(). NULL if there is no memory. */
FibMultiplier *fib_multiplier_new(const FibBase *base, size_t places, unsigned lanes,
                                  FibTeam *team);

/* a = a b, not yet carried. The factors are carried and above 0. */
void fib_multiply(FibMultiplier *multiplier, FibNumber *a, FibNumber *b);

/* Likewise a = a a and b = b b, where b is no longer than a, and has the same room. */
void fib_square_both(FibMultiplier *multiplier, FibNumber *a, FibNumber *b);

/* The widest base in `radix` that keeps every product on the way to F(n) within its bound. */
FibBase fib_doubling_base(uint32_t n, unsigned radix);

/*
 * F(n) for n >= 4, carried, if fib_product_lanes() is not 0. `base` is no wider than
 * fib_doubling_base(). Release the places with free(). False if there is no memory.
 */
bool fib_doubling_places(FibNumber *result, uint32_t n, const FibBase *base, FibTeam *team);

/* An upper bound on the bytes that it allocates at any one time. */
uint64_t fib_doubling_places_bytes(uint32_t n, const FibBase *base);

#endif
