/* The sizes, space and tables of products. convolution.h has the method and its proof. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for madvise() */
#endif

#include "product.h"

#include "kernel.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

unsigned fib_product_lanes(void)
{
    /* The proofs need rounding to nearest. fegetround() would need libm. */
    const volatile double whole = 0x1p52;
    if (!FIB_HAS_TRANSFORM || whole + 0.25 != whole || whole + 0.75 == whole)
        return 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return 8;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 0;
#endif
    return 4;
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

/* The roots, and two halves of each of two factors. */
uint64_t fib_multiplier_bytes(uint64_t places)
{
    const size_t length = half_length(2 * coefficients_in(places) - 1);
    const uint64_t bytes =
        sizeof(FibMultiplier) + FIB_ROOTS_BYTES + 4 * length * sizeof(double[FIB_PRIME_COUNT]);
    return bytes < HUGE_PAGE / 2 ? bytes : (bytes / HUGE_PAGE + 2) * HUGE_PAGE;
}

/* The places of the product of the primes but `omitted`. The last has all that is left. */
static void write_primes_product(double places[FIB_PRIME_COUNT + 1], int omitted,
                                 const FibBase *base)
{
    static const uint64_t primes[] = {FIB_PRIMES};
    mp_limb_t limbs[FIB_PRIME_COUNT] = {1};
    for (int i = 0; i < FIB_PRIME_COUNT; i++)
        if (i != omitted)
            mpn_mul_1(limbs, limbs, FIB_PRIME_COUNT, (mp_limb_t)primes[i]);
    for (int i = 0; i < FIB_PRIME_COUNT; i++)
        places[i] = (double)mpn_divrem_1(limbs, 0, limbs, FIB_PRIME_COUNT, (mp_limb_t)base->value);
    places[FIB_PRIME_COUNT] = (double)limbs[0];
}

/* The long passes stride over whole blocks, so huge pages save faults and translations. */
static void ask_for_huge_pages(char *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t to_boundary = -(uintptr_t)block % HUGE_PAGE;
    if (block != NULL && bytes >= to_boundary + HUGE_PAGE)
        madvise(block + to_boundary, (bytes - to_boundary) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

void *fib_allocate(size_t bytes)
{
    void *block = malloc(bytes);
    ask_for_huge_pages(block, bytes);
    return block;
}

FibMultiplier *fib_multiplier_new(const FibBase *base, size_t places, unsigned lanes, FibTeam *team)
{
    const size_t allowed = fib_multiplier_bytes(places);
    const bool huge = allowed > HUGE_PAGE;
    const size_t bytes = huge ? allowed - HUGE_PAGE : allowed;
    FibMultiplier *multiplier = aligned_alloc(huge ? HUGE_PAGE : FIB_WIDEST_VECTOR, bytes);
    if (multiplier == NULL)
        return NULL;
    ask_for_huge_pages((char *)multiplier, bytes);
    *multiplier = (FibMultiplier){.kernel = lanes == 8 ? &fib_kernel_8 : &fib_kernel_4,
                                  .team = team,
                                  .base = (double)base->value};
    for (int i = 0; i < FIB_PRIME_COUNT; i++)
        write_primes_product(multiplier->cofactors[i], i, base);
    write_primes_product(multiplier->modulus, -1, base);
    multiplier->kernel->prepare(multiplier);
    return multiplier;
}

static void multiply(FibMultiplier *multiplier, FibNumber *a, FibNumber *b, bool is_two_squares)
{
    const size_t coefficients =
        coefficients_in(a->count) + coefficients_in((is_two_squares ? a : b)->count) - 1;
    multiplier->kernel->multiply(
        &(FibProduct){multiplier, {a, b}, is_two_squares, half_length(coefficients), coefficients});
    a->count = 2 * coefficients + 3;
    if (is_two_squares)
        b->count = a->count;
}

void fib_multiply(FibMultiplier *multiplier, FibNumber *a, FibNumber *b)
{
    multiply(multiplier, a, b, false);
}

void fib_square_both(FibMultiplier *multiplier, FibNumber *a, FibNumber *b)
{
    multiply(multiplier, a, b, true);
}
