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
 *
 * A transform has two independent halves. With FIB_LANES of 4 each half is an array of its own.
 * With 8 they are one array, and each vector holds the four residues of both.
 */
#ifndef FIB_NUMBERS_RESIDUES_H
#define FIB_NUMBERS_RESIDUES_H

#include "kernel.h"

#ifndef __x86_64__
#define FIB_VECTOR
#elif FIB_LANES == 8
#include <immintrin.h>
#define FIB_VECTOR __attribute__((target("avx512f")))
#else
#include <immintrin.h>
#define FIB_VECTOR __attribute__((target("avx2,fma")))
#endif
#define FIB_INLINE FIB_VECTOR __attribute__((always_inline)) static inline

/* clang-format off */
#if FIB_LANES == 8
#define FOR_EACH_HALF(...) {__VA_ARGS__, __VA_ARGS__}
#else
#define FOR_EACH_HALF(...) {__VA_ARGS__}
#endif
/* clang-format on */

enum { HALF_ARRAYS = 2 * FIB_PRIME_COUNT / FIB_LANES };
typedef double Lanes __attribute__((vector_size(FIB_LANES * sizeof(double))));

static const Lanes PRIMES = FOR_EACH_HALF(FIB_PRIMES);

FIB_INLINE Lanes in_all_lanes(double x)
{
    return (Lanes)FOR_EACH_HALF(x, x, x, x);
}

/* 1 in the lanes of the first half, and -1 in those of the second. `array` is below HALF_ARRAYS. */
FIB_INLINE Lanes sign_of(size_t array)
{
    static const union {
        double each[2 * FIB_PRIME_COUNT];
        Lanes arrays[HALF_ARRAYS];
    } signs = {{1, 1, 1, 1, -1, -1, -1, -1}};
    return signs.arrays[array];
}

/* a b + c, rounded once. */
FIB_INLINE Lanes fused(Lanes a, Lanes b, Lanes c)
{
#if FIB_LANES == 8
    return _mm512_fmadd_pd(a, b, c);
#elif defined(__x86_64__)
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

FIB_INLINE Lanes times_modulo(Lanes a, Lanes b, Lanes primes)
{
    return remainder_of(a, b, rounded_product(a * b, 1 / primes), primes);
}

FIB_INLINE Lanes times(Lanes a, Lanes b)
{
    return times_modulo(a, b, PRIMES);
}

/* The same residue at size 1/2, but for rounding. */
FIB_INLINE Lanes reduced(Lanes a)
{
    return fused(-rounded_product(a, 1 / PRIMES), PRIMES, a);
}

#endif
