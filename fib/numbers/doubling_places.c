/* The steps of doubling.c, on numbers in the form that product.c multiplies. */
#include "algorithm.h"
#include "product.h"

#include <stdlib.h>

/* F(54) is the last that fits the narrowest place. */
enum { LAST_IN_ONE_PLACE = 54 };

/* An upper bound on the places of F(n): log10 of the golden ratio is 0.208988. */
static uint64_t places_of(uint32_t n, const FibBase *base)
{
    return (base->radix == 2 ? fib_bits(n) : (uint64_t)n * 20899 / 100000) / base->width + 1;
}

/* The largest factor is 2 F(k) + F(k - 1) = F(k + 2), in the last step, where k = n / 2. */
static uint64_t factor_places(uint32_t n, const FibBase *base)
{
    return places_of(n / 2 + 2, base);
}

FibBase fib_doubling_base(uint32_t n, unsigned radix)
{
    FibBase base = radix == 2 ? (FibBase){2, 44, INT64_C(1) << 44}
                              : (FibBase){10, 13, INT64_C(10000000000000)};
    while (factor_places(n, &base) > fib_product_most_places(&base))
        base = (FibBase){radix, base.width - 1, base.value / radix};
    return base;
}

/* The places to allocate: for the result, and for the last step's other factor or a square. */
static uint64_t result_room(uint32_t n, const FibBase *base)
{
    return fib_product_places(factor_places(n, base)) + 1;
}

static uint64_t other_room(uint32_t n, const FibBase *base)
{
    return result_room(n / 2, base) + 1;
}

/* From a = F(k) and b = F(k - 1). The comments of doubling.c give the identities. */
static void run_steps(FibMultiplier *multiplier, FibNumber *a, FibNumber *b, uint32_t n,
                      const FibBase *base, FibTeam *team)
{
    uint32_t bit = 1;
    while (n / 2 / bit > LAST_IN_ONE_PLACE)
        bit *= 2;
    a->places[0] = (int64_t)fib_doubling_algorithm.word(n / 2 / bit);
    b->places[0] = (int64_t)fib_doubling_algorithm.word(n / 2 / bit - 1);
    int sign_term = n & 2 * bit ? -2 : 2; /* 2 (-1)^k */
    for (; bit > 1; bit /= 2) {
        const FibSum terms[] = {{1, 1, 0}, {3, -2, sign_term}, {4, -1, sign_term}};
        const size_t plus_one = (n & bit) != 0;
        fib_square_both(multiplier, a, b);
        fib_places_mix(a, b, terms[plus_one + 1], terms[plus_one], base, team);
        sign_term = plus_one ? -2 : 2;
    }
    if (n & 1)
        fib_places_mix(a, b, (FibSum){2, 1, 0}, (FibSum){2, -1, 0}, base, team);
    else
        fib_places_mix(a, b, (FibSum){1, 0, 0}, (FibSum){1, 2, 0}, base, team);
    fib_multiply(multiplier, a, b);
    fib_places_carry(a, n & 1 ? sign_term : 0, base, team);
}

bool fib_doubling_places(FibNumber *result, uint32_t n, const FibBase *base, FibTeam *team)
{
    FibNumber a = {fib_allocate(result_room(n, base) * sizeof *a.places), 1};
    FibNumber b = {fib_allocate(other_room(n, base) * sizeof *b.places), 1};
    FibMultiplier *multiplier =
        fib_multiplier_new(base, factor_places(n, base), fib_product_lanes(), team);
    const bool allocated = a.places != NULL && b.places != NULL && multiplier != NULL;
    if (allocated) {
        run_steps(multiplier, &a, &b, n, base, team);
        *result = a;
    } else {
        free(a.places);
    }
    free(b.places);
    free(multiplier);
    return allocated;
}

/*
 * Limbs or decimal text made from the result take less than the multiplier, which is gone by then.
 * Text in base 2 can take more, which plan.c allows for.
 */
uint64_t fib_doubling_places_bytes(uint32_t n, const FibBase *base)
{
    return (result_room(n, base) + other_room(n, base)) * sizeof(int64_t) +
           fib_multiplier_bytes(factor_places(n, base));
}
