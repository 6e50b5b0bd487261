/*
 * Arithmetic modulo four primes at once, one to each lane of a vector of doubles. The method of
 * multiplying is that of van der Hoeven, Lecerf and Quintin, "Modular SIMD arithmetic in
 * Mathemagix" (2016): h = a b is rounded, a fused multiply-add recovers what the rounding lost,
 * and another takes the nearest multiple of p from h. Both are exact, as their results are whole
 * numbers below 2^53.
 *
 * Residues are signed and only loosely reduced. The "size" of x is |x| / p. The quotient carries
 * two roundings of 2^-53 each, and p is under 0.999999 2^49. So if a and b have sizes A and B, with
 * A B < 4, the quotient is under 2^51 as its rounding needs, and the product has a size of at most
 * 1/2 + A B / 8. Constants have size 1/2, so any product of constants stays under 0.54.
 */
#ifndef FIB_NUMBERS_RESIDUES_H
#define FIB_NUMBERS_RESIDUES_H

#include "places.h"

#if FIB_HAS_TRANSFORM

#ifdef __x86_64__
#include <immintrin.h>
#define FIB_VECTOR __attribute__((target("avx2,fma")))
#else
#define FIB_VECTOR
#endif
#define FIB_INLINE FIB_VECTOR __attribute__((always_inline)) static inline

enum { FIB_LANES = 4 };
typedef double Lanes __attribute__((vector_size(FIB_LANES * sizeof(double))));

/* The four largest primes below 2^49 that are 1 modulo 3 2^26. Their product is over 0.9999 2^196.
 */
static const Lanes PRIMES = {562948409917441, 562948007264257, 562945993998337, 562945591345153};

FIB_INLINE Lanes in_all_lanes(double x)
{
    return (Lanes){x, x, x, x};
}

/* a b + c, rounded once. */
FIB_INLINE Lanes fused(Lanes a, Lanes b, Lanes c)
{
#ifdef __x86_64__
    return _mm256_fmadd_pd(a, b, c);
#else
    for (int i = 0; i < FIB_LANES; i++)
        c[i] = __builtin_fma(a[i], b[i], c[i]);
    return c;
#endif
}

/* The whole number nearest to a b, which is under 2^51: doubles near 1.5 2^52 have no fraction. */
FIB_INLINE Lanes rounded_product(Lanes a, Lanes b)
{
    const Lanes shift = in_all_lanes(0x1.8p52);
    return fused(a, b, shift) - shift;
}

/* a b - quotient divisor, exactly, if the quotient is within 1 of the true one. */
FIB_INLINE Lanes remainder_of(Lanes a, Lanes b, Lanes quotient, Lanes divisor)
{
    const Lanes high = a * b;
    return fused(-quotient, divisor, high) + fused(a, b, -high);
}

FIB_INLINE Lanes times(Lanes a, Lanes b)
{
    return remainder_of(a, b, rounded_product(a * b, 1 / PRIMES), PRIMES);
}

/* The same residue at size 1/2, but for rounding. */
FIB_INLINE Lanes reduced(Lanes a)
{
    return fused(-rounded_product(a, 1 / PRIMES), PRIMES, a);
}

#endif
#endif
