/*
 * Two places make one coefficient of a polynomial. transform.c multiplies the polynomials modulo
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
 * M / p[i] is kept as four places, one to a lane. Each y[i], under 0.8 2^49, times such a place is
 * split exactly into a quotient and a remainder by B. A place of the product sums eight of each and
 * three places of k M, with |k| <= 3, so it stays under 2^52.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for madvise() */
#endif

#include "product.h"

#include "threads.h"
#include "transform.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if FIB_HAS_TRANSFORM

enum { HUGE_PAGE = 2 << 20 };

/* (M / p)^-1 modulo p. */
static const Lanes COFACTOR_INVERSES = {41777449450334, 105835093024064, -83030185889571,
                                        -64581752605050};

struct FibMultiplier {
    FibRoots roots;
    Lanes cofactors[FIB_LANES]; /* M / p[i] */
    Lanes modulus_low;          /* the first four places of M */
    Lanes modulus_high;         /* the fifth, in the last lane */
    double base;
    bool two_threads;
    size_t longest; /* the half length of the longest product */
    Lanes space[];
};

bool fib_product_supported(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return false;
#endif
    /* fegetround() would need libm. */
    const volatile double whole = 0x1p52;
    return whole + 0.25 == whole && whole + 0.75 != whole;
}

uint64_t fib_product_most_places(const FibBase *base)
{
    const double square = (double)base->value * (double)base->value;
    return 2 * (uint64_t)(0x1p195 / square / square);
}

static size_t coefficients_in(size_t places)
{
    return (places + 1) / 2;
}

/* The least 2^k or 3 2^k that is half of `coefficients` or more. */
static size_t half_length(size_t coefficients)
{
    size_t length = 1;
    while (2 * length < coefficients)
        length *= 2;
    return length >= 4 && 2 * (length / 4 * 3) >= coefficients ? length / 4 * 3 : length;
}

static size_t longest_half(size_t places)
{
    return half_length(2 * coefficients_in(places) - 1);
}

/* Each half of the first factor, and for each thread one half of the second. */
uint64_t fib_multiplier_bytes(uint64_t places, bool two_threads)
{
    const size_t length = longest_half(places);
    const uint64_t bytes = sizeof(FibMultiplier) + (two_threads ? 4 : 3) * length * sizeof(Lanes);
    return bytes < HUGE_PAGE / 2 ? bytes : (bytes / HUGE_PAGE + 2) * HUGE_PAGE;
}

/* The product of the primes but `omitted`: its first four places. Returns the rest. */
FIB_VECTOR static double write_primes_product(Lanes *places, int omitted, const FibBase *base)
{
    mp_limb_t limbs[FIB_LANES] = {1};
    for (int i = 0; i < FIB_LANES; i++)
        if (i != omitted)
            mpn_mul_1(limbs, limbs, FIB_LANES, (mp_limb_t)PRIMES[i]);
    for (int i = 0; i < FIB_LANES; i++)
        (*places)[i] = (double)mpn_divrem_1(limbs, 0, limbs, FIB_LANES, (mp_limb_t)base->value);
    return (double)limbs[0];
}

FIB_VECTOR FibMultiplier *fib_multiplier_new(const FibBase *base, size_t places, bool two_threads)
{
    /* The long passes stride over the whole space, so huge pages save faults and translations. */
    const size_t allowed = fib_multiplier_bytes(places, two_threads);
    const bool huge = allowed > HUGE_PAGE;
    const size_t bytes = huge ? allowed - HUGE_PAGE : allowed;
    FibMultiplier *multiplier = aligned_alloc(huge ? HUGE_PAGE : sizeof(Lanes), bytes);
    if (multiplier == NULL)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (huge)
        madvise(multiplier, bytes, MADV_HUGEPAGE);
#endif
    fib_roots_init(&multiplier->roots);
    for (int i = 0; i < FIB_LANES; i++)
        write_primes_product(&multiplier->cofactors[i], i, base);
    const double fifth = write_primes_product(&multiplier->modulus_low, -1, base);
    multiplier->modulus_high = (Lanes){0, 0, 0, fifth};
    multiplier->base = (double)base->value;
    multiplier->two_threads = two_threads;
    multiplier->longest = longest_half(places);
    return multiplier;
}

/* A share of a product: half of the transform, and then half of the coefficients. */
typedef struct {
    const FibMultiplier *multiplier;
    FibNumber *a;
    const FibNumber *b;
    size_t coefficients; /* of the product */
    size_t length;
    unsigned half;
    Lanes *halves[2]; /* of the first factor, and then of the product */
    Lanes *spare;     /* for this half of the second factor */
} Share;

/* At size 0.54 or less. */
FIB_INLINE Lanes coefficient_of(const FibNumber *number, size_t index, Lanes base)
{
    const double low = (double)number->places[2 * index];
    const double high = 2 * index + 1 < number->count ? (double)number->places[2 * index + 1] : 0;
    return times(in_all_lanes(high), base) + low;
}

/* The number's polynomial modulo x^length - 1, or x^length + 1 for the second half. */
FIB_VECTOR static void load(Lanes *x, FibNumber number, const Share *share)
{
    const Lanes base = in_all_lanes(share->multiplier->base);
    const size_t length = share->length;
    const size_t count = coefficients_in(number.count);
    const size_t direct = count < length ? count : length;
    for (size_t k = 0; k < direct; k++)
        x[k] = coefficient_of(&number, k, base);
    memset(x + direct, 0, (length - direct) * sizeof *x);
    for (size_t k = length; k < count; k++)
        x[k - length] += coefficient_of(&number, k, base) * (share->half == 0 ? 1.0 : -1.0);
}

FIB_VECTOR static void *transform_share(void *argument)
{
    const Share *share = argument;
    Lanes *a = share->halves[share->half];
    Lanes *b = share->b == share->a ? a : share->spare;
    load(a, *share->a, share);
    if (b != a)
        load(b, *share->b, share);
    fib_transform_half(&share->multiplier->roots, a, b, share->length, share->half);
    return NULL;
}

/* X is the sum over the lanes d of (low[d] + high[d] B) B^d. */
typedef struct {
    Lanes low, high;
} Coefficient;

FIB_INLINE Coefficient combine_residues(const FibMultiplier *multiplier, Lanes y, Lanes base,
                                        Lanes reciprocal)
{
    const Lanes shares = y * (1 / PRIMES);
    const double sum = (shares[0] + shares[2]) + (shares[1] + shares[3]);
    const Lanes k = rounded_product(in_all_lanes(sum - 0.25), in_all_lanes(1));
    Coefficient x = {-k * multiplier->modulus_low, -k * multiplier->modulus_high};
#pragma GCC unroll 4
    for (int i = 0; i < FIB_LANES; i++) {
        const Lanes factor = in_all_lanes(y[i]);
        const Lanes quotient = rounded_product(factor * multiplier->cofactors[i], reciprocal);
        x.low += remainder_of(factor, multiplier->cofactors[i], quotient, base);
        x.high += quotient;
    }
    return x;
}

/* A coefficient spans five places, so the second share starts two coefficients early. */
FIB_VECTOR static void *write_share(void *argument)
{
    enum { BATCH = 64 };
    const Share *share = argument;
    const FibMultiplier *multiplier = share->multiplier;
    const size_t length = share->length;
    const size_t count = share->coefficients;
    const Lanes *u = share->halves[0];
    const Lanes *v = share->halves[1];
    const Lanes base = in_all_lanes(multiplier->base);
    const Lanes reciprocal = 1 / base;
    const Lanes scale = times(COFACTOR_INVERSES, (1 - PRIMES) / (double)(2 * length));
    int64_t *places = share->a->places;
    const size_t first = share->half == 0 ? 0 : count / 2;
    const size_t end = share->half == 0 ? count / 2 : count;
    double pending[3] = {0};
    for (size_t start = first < 2 ? 0 : first - 2; start < end; start += BATCH) {
        /* In stages, because one coefficient alone is a long chain that leaves the units idle. */
        const size_t batch = end - start < BATCH ? end - start : BATCH;
        Lanes y[BATCH];
        Coefficient x[BATCH];
        for (size_t j = 0; j < batch; j++) {
            const size_t at = start + j == 0 ? 0 : 2 * length - (start + j);
            y[j] = times(at < length ? u[at] + v[at] : u[at - length] - v[at - length], scale);
        }
        for (size_t j = 0; j < batch; j++)
            x[j] = combine_residues(multiplier, y[j], base, reciprocal);
        for (size_t j = 0; j < batch; j++) {
            if (start + j >= first) {
                places[2 * (start + j)] = (int64_t)(pending[0] + x[j].low[0]);
                places[2 * (start + j) + 1] = (int64_t)(pending[1] + (x[j].low[1] + x[j].high[0]));
            }
            pending[0] = pending[2] + (x[j].low[2] + x[j].high[1]);
            pending[1] = x[j].low[3] + x[j].high[2];
            pending[2] = x[j].high[3];
        }
    }
    for (size_t i = 0; i < 3 && end == count; i++)
        places[2 * count + i] = (int64_t)pending[i];
    return NULL;
}

typedef struct {
    const FibMultiplier *multiplier;
    FibNumber *a;
    const FibNumber *b;
    Lanes *space;
    bool two_threads;
} Product;

/* Cores may share no cache, so each thread keeps to its own two halves of the space. */
static void *multiply(void *argument)
{
    const Product *product = argument;
    FibNumber *a = product->a;
    const size_t coefficients = coefficients_in(a->count) + coefficients_in(product->b->count) - 1;
    const size_t length = half_length(coefficients);
    const bool apart = product->two_threads;
    Lanes *u = product->space;
    Lanes *v = u + (apart ? 2 * product->multiplier->longest : length);
    Share first = {product->multiplier,     a, product->b, coefficients, length, 0, {u, v},
                   (apart ? u : v) + length};
    Share second = first;
    second.half = 1;
    second.spare = v + length;
    fib_run_both(transform_share, &first, &second, apart, a->count / 2);
    fib_run_both(write_share, &first, &second, apart, a->count / 32);
    a->count = 2 * coefficients + 3;
    return NULL;
}

void fib_multiply(FibMultiplier *multiplier, FibNumber *a, const FibNumber *b)
{
    multiply(&(Product){multiplier, a, b, multiplier->space, multiplier->two_threads});
}

void fib_square_both(FibMultiplier *multiplier, FibNumber *a, FibNumber *b)
{
    const bool apart = multiplier->two_threads;
    Product first = {multiplier, a, a, multiplier->space, false};
    Product second = {multiplier, b, b, multiplier->space + (apart ? 2 * multiplier->longest : 0),
                      false};
    fib_run_both(multiply, &first, &second, apart, a->count / 2);
}

#else

bool fib_product_supported(void)
{
    return false;
}

#endif
