/*
 * What product.c asks of the vector code. That code is residues.h, transform.h and convolution.h,
 * which kernel_4.c and kernel_8.c each compile for their own number of lanes.
 */
#ifndef FIB_NUMBERS_KERNEL_H
#define FIB_NUMBERS_KERNEL_H

#include "places.h"

enum { FIB_PRIME_COUNT = 4, FIB_ROOTS_BYTES = 20 << 10, FIB_WIDEST_VECTOR = 64 };

/* The four largest primes below 2^49 that are 1 modulo 3 2^26. Their product M > 0.9999 2^196. */
#define FIB_PRIMES 562948409917441, 562948007264257, 562945993998337, 562945591345153

typedef struct FibMultiplier {
    const struct FibKernel *kernel;
    FibTeam *team;
    double base;
    double cofactors[FIB_PRIME_COUNT][FIB_PRIME_COUNT + 1]; /* the places of M / p[i] */
    double modulus[FIB_PRIME_COUNT + 1];                    /* the places of M */
    _Alignas(FIB_WIDEST_VECTOR) double space[]; /* the kernel's roots, then two polynomials */
} FibMultiplier;

/* a = a b, or a = a a and b = b b. */
typedef struct {
    FibMultiplier *multiplier;
    FibNumber *factors[2];
    bool is_two_squares;
    size_t length;       /* of half a transform */
    size_t coefficients; /* of the longer result */
} FibProduct;

typedef struct FibKernel {
    void (*prepare)(FibMultiplier *multiplier);
    void (*multiply)(FibProduct *product); /* leaves 2 coefficients + 4 places in each result */
} FibKernel;

extern const FibKernel fib_kernel_4, fib_kernel_8;

#endif
