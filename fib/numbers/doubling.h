/* The forms of fast doubling for large n: on several threads, and on our own multiplication. */
#ifndef FIB_NUMBERS_DOUBLING_H
#define FIB_NUMBERS_DOUBLING_H

#include "places.h"

/* F(n) for n >= 1, on GMP's multiplication, which can keep two threads busy. */
void fib_doubling(mpz_ptr result, uint32_t n, FibTeam *team);

/* The widest base in `radix` that keeps every product on the way to F(n) within its bound. */
FibBase fib_doubling_base(uint32_t n, unsigned radix);

/*
 * F(n) for n >= 4, carried, if fib_product_lanes() is not 0. `base` is no wider than
 * fib_doubling_base(). Release the places with free(). False if there is no memory.
 */
bool fib_doubling_places(FibNumber *result, uint32_t n, const FibBase *base, FibTeam *team);

/* Upper bounds on the bytes that the two forms allocate at any one time. */
uint64_t fib_doubling_bytes(uint32_t n, bool two_threads);
uint64_t fib_doubling_places_bytes(uint32_t n, const FibBase *base);

#endif
