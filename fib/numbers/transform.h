/* Products of polynomials whose coefficients are residues, by a number-theoretic transform. */
#ifndef FIB_NUMBERS_TRANSFORM_H
#define FIB_NUMBERS_TRANSFORM_H

#include "residues.h"

#if FIB_HAS_TRANSFORM

enum { FIB_ROOT_TABLES = 4, FIB_ROOT_BITS = 6 };

typedef struct {
    Lanes twiddles[FIB_ROOT_TABLES][1 << FIB_ROOT_BITS]; /* one table for each 6 bits of an index */
    Lanes cube_roots[3];
    Lanes i; /* a square root of -1 */
} FibRoots;

FIB_VECTOR void fib_roots_init(FibRoots *roots);

/*
 * One half of a cyclic product of 2 `length` coefficients, where `length` is 2^k or 3 2^k, up to
 * 2^25. Half 0 takes the factors modulo x^length - 1, and half 1 modulo x^length + 1, at sizes up
 * to 1.1. `b` may be `a`, which is quicker; otherwise it is spoilt.
 *
 * The halves leave u and v in their `a`, at sizes up to 2.2. The sequence of u + v and then u - v
 * is 2 `length` times the product, backwards: coefficient c is at -c modulo 2 `length`.
 */
FIB_VECTOR void fib_transform_half(const FibRoots *roots, Lanes *a, Lanes *b, size_t length,
                                   unsigned half);

#endif
#endif
