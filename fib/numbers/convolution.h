/*
 * Two places make one coefficient of a polynomial. transform.h multiplies the polynomials modulo
 * four primes, and the Chinese remainder theorem, in its explicit form (Bernstein and Sorenson,
 * 2007), gives each coefficient X of the product back. With M the primes' product,
 *
 *     X = sum of y[i] M / p[i]  -  k M,    where y[i] = X (M / p[i])^-1 modulo p[i].
 *
 * The bound. If the shorter factor has L coefficients in base B, then 0 <= X < L B^4. Products are
 * admitted only if that is at most 2^195, so X / M is from 0 to 0.51. It is also the sum of
 * y[i] / p[i], less k, so k is that sum less 1/4, rounded, with a margin of 0.24 for an error
 * near 2^-50.
 *
 * M / p[i] is kept as four places. Each y[i], under 0.8 2^49, times such a place is split exactly
 * into a quotient and a remainder by B. A place of the product sums eight of each and three places
 * of k M, with |k| <= 3, so it stays under 2^52.
 */
#ifndef FIB_NUMBERS_CONVOLUTION_H
#define FIB_NUMBERS_CONVOLUTION_H

#include "transform.h"

enum {
    X_PLACES = FIB_PRIME_COUNT + 1,
    BATCH = 64,  /* coefficients that are recombined together */
    OVERLAP = 2, /* earlier coefficients whose places reach into this one's */
    STRIDE = BATCH - OVERLAP,
};

/* (M / p)^-1 modulo p. */
static const Lanes COFACTOR_INVERSES =
    FOR_EACH_HALF(41777449450334, 105835093024064, -83030185889571, -64581752605050);

FIB_VECTOR static void prepare(FibMultiplier *multiplier)
{
    _Static_assert(sizeof(Roots) <= FIB_ROOTS_BYTES, "the roots fit before the polynomials");
    roots_init((Roots *)multiplier->space);
}

static Lanes *polynomial_of(const FibProduct *product, size_t factor)
{
    Lanes *first = (Lanes *)product->multiplier->space + FIB_ROOTS_BYTES / sizeof(Lanes);
    return first + factor * HALF_ARRAYS * product->length;
}

/* At size 0.54 or less. */
FIB_INLINE Lanes coefficient_of(const FibNumber *number, size_t index, Lanes base)
{
    const double low = (double)number->places[2 * index];
    const double high = 2 * index + 1 < number->count ? (double)number->places[2 * index + 1] : 0;
    return times(in_all_lanes(high), base) + low;
}

/* Each factor's polynomial modulo x^length - 1 and x^length + 1. An item is one of its vectors. */
FIB_VECTOR static void load(void *context, size_t first, size_t end)
{
    const FibProduct *product = context;
    const Lanes base = in_all_lanes(product->multiplier->base);
    const size_t length = product->length;
    for (size_t item = first; item < end;) {
        const size_t array = item / length;
        const FibNumber number = *product->factors[array / HALF_ARRAYS];
        const Lanes sign = sign_of(array % HALF_ARRAYS);
        Lanes *x = polynomial_of(product, 0);
        for (size_t k = item % length; k < length && item < end; k++, item++) {
            x[item] = 2 * k < number.count ? coefficient_of(&number, k, base) : in_all_lanes(0);
            if (2 * (k + length) < number.count)
                x[item] += coefficient_of(&number, k + length, base) * sign;
        }
    }
}

/* From here on a lane is a coefficient, not a prime. */
typedef struct {
    Lanes residues[FIB_PRIME_COUNT][BATCH / FIB_LANES];
    Lanes places[X_PLACES][BATCH / FIB_LANES];
} Batch;

/* The coefficients from `start` - OVERLAP on, times 2 length. Those that do not exist are zero. */
FIB_INLINE void gather(Batch *batch, const FibProduct *product, const Lanes *x, size_t start)
{
    const size_t length = product->length;
    const size_t to_second_half = HALF_ARRAYS == 1 ? FIB_PRIME_COUNT : length * FIB_LANES;
    for (size_t j = 0; j < BATCH; j++) {
        const size_t index = start + j - OVERLAP;
        const bool exists = index < product->coefficients;
        const size_t at = exists && index > 0 ? 2 * length - index : 0;
        const double *u = (const double *)&x[at < length ? at : at - length];
        const double sign = at < length ? 1 : -1;
#pragma GCC unroll 4
        for (size_t i = 0; i < FIB_PRIME_COUNT; i++)
            ((double *)batch->residues[i])[j] = exists ? u[i] + sign * u[i + to_second_half] : 0;
    }
}

FIB_INLINE void combine(Batch *batch, const FibMultiplier *multiplier, Lanes scale)
{
    const Lanes base = in_all_lanes(multiplier->base);
    const Lanes reciprocal = 1 / base;
    for (size_t j = 0; j < BATCH / FIB_LANES; j++) {
        Lanes x[X_PLACES] = {0};
        Lanes shares = in_all_lanes(-0.25);
#pragma GCC unroll 4
        for (size_t i = 0; i < FIB_PRIME_COUNT; i++) {
            const Lanes y = times_modulo(batch->residues[i][j], in_all_lanes(scale[i]),
                                         in_all_lanes(PRIMES[i]));
            shares += y * (1 / PRIMES[i]);
#pragma GCC unroll 4
            for (size_t d = 0; d < FIB_PRIME_COUNT; d++) {
                const Lanes place = in_all_lanes(multiplier->cofactors[i][d]);
                const Lanes quotient = rounded_product(y * place, reciprocal);
                x[d] += remainder_of(y, place, quotient, base);
                x[d + 1] += quotient;
            }
        }
        const Lanes k = rounded_product(shares, in_all_lanes(1));
#pragma GCC unroll 5
        for (size_t d = 0; d < X_PLACES; d++)
            batch->places[d][j] = fused(-k, in_all_lanes(multiplier->modulus[d]), x[d]);
    }
}

FIB_INLINE void write_places(const Batch *batch, int64_t *places, size_t coefficients)
{
    const double(*x)[BATCH] = (const double(*)[BATCH])batch->places;
    for (size_t j = OVERLAP; j < OVERLAP + coefficients; j++) {
        *places++ = (int64_t)(x[0][j] + x[2][j - 1] + x[4][j - 2]);
        *places++ = (int64_t)(x[1][j] + x[3][j - 1]);
    }
}

static size_t batches_in(const FibProduct *product)
{
    return (product->coefficients + OVERLAP + STRIDE - 1) / STRIDE;
}

/* An item is a batch of one result. */
FIB_VECTOR static void recombine(void *context, size_t first, size_t end)
{
    const FibProduct *product = context;
    const Lanes scale = times(COFACTOR_INVERSES, (1 - PRIMES) / (double)(2 * product->length));
    for (size_t item = first; item < end; item++) {
        const size_t result = item / batches_in(product);
        const size_t start = item % batches_in(product) * STRIDE;
        const size_t left = product->coefficients + OVERLAP - start;
        Batch batch;
        gather(&batch, product, polynomial_of(product, result), start);
        combine(&batch, product->multiplier, scale);
        write_places(&batch, product->factors[result]->places + 2 * start,
                     left < STRIDE ? left : STRIDE);
    }
}

static void multiply(FibProduct *product)
{
    FibTeam *team = fib_team_for(product->multiplier->team, product->length);
    const size_t results = product->is_two_squares ? 2 : 1;
    fib_team_run(team, load, product, 2 * HALF_ARRAYS * product->length);
    transform(team, (const Roots *)product->multiplier->space, polynomial_of(product, 0),
              polynomial_of(product, product->is_two_squares ? 0 : 1), product->length, results);
    fib_team_run(team, recombine, product, results * batches_in(product));
}

#endif
