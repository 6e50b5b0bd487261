/* Fast doubling for large n, on our own multiplication. */
#ifndef FIB_NUMBERS_DOUBLING_PLACES_H
#define FIB_NUMBERS_DOUBLING_PLACES_H

#include "places.h"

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
