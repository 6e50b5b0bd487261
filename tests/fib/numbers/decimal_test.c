/* Decimal arithmetic against GMP's, and its coefficient bound from both sides. */
#include "fib/numbers/decimal.h"
#include "fib/numbers/doubling.h"
#include "fib/numbers/fib.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#if FIB_HAS_DECIMAL

static void init_from(FibDecimal *number, unsigned width, mpz_srcptr value)
{
    mpz_t base;
    mpz_t rest;
    mpz_init(base);
    mpz_init_set(rest, value);
    mpz_ui_pow_ui(base, 10, width);
    fib_decimal_init(number, width, 0);
    mp_limb_t *places = mpz_limbs_write(number->limbs, (mp_size_t)mpz_sizeinbase(value, 10));
    mp_size_t count = 0;
    while (mpz_sgn(rest) != 0)
        places[count++] = mpz_tdiv_q_ui(rest, rest, mpz_get_ui(base));
    mpz_limbs_finish(number->limbs, count);
    mpz_clears(base, rest, NULL);
}

static void expect_digits(char *actual, mpz_srcptr value)
{
    char *expected = mpz_get_str(NULL, 10, value);
    cr_assert_str_eq(actual, expected);
    free(expected);
    free(actual);
}

/* Runs of nines and zeros make the longest carries and borrows. */
static void draw(mpz_ptr value, gmp_randstate_t random)
{
    mpz_t power;
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, gmp_urandomm_ui(random, 120));
    mpz_urandomb(value, random, gmp_urandomm_ui(random, 2) * gmp_urandomm_ui(random, 400));
    mpz_addmul_ui(value, power, gmp_urandomm_ui(random, 3));
    if (mpz_sgn(value) > 0)
        mpz_sub_ui(value, value, gmp_urandomm_ui(random, 2));
    mpz_clear(power);
}

static void expect_operations(unsigned width, mpz_srcptr large, mpz_srcptr small)
{
    FibDecimal a;
    FibDecimal b;
    mpz_t expected;
    init_from(&a, width, large);
    init_from(&b, width, small);
    mpz_init(expected);

    fib_decimal_combine(&a, 4, &a, -1, &b, 2);
    mpz_mul_ui(expected, large, 4);
    mpz_sub(expected, expected, small);
    mpz_add_ui(expected, expected, 2);
    expect_digits(fib_decimal_text(&a, false), expected);

    fib_decimal_combine(&a, 1, &a, 0, &b, -2);
    fib_decimal_multiply(&b, &a, &b, false);
    mpz_sub_ui(expected, expected, 2);
    mpz_mul(expected, expected, small);
    expect_digits(fib_decimal_text(&b, false), expected);

    fib_decimal_multiply(&b, &b, &b, false);
    mpz_mul(expected, expected, expected);
    expect_digits(fib_decimal_text(&b, false), expected);

    mpz_clear(expected);
    fib_decimal_clear(&a);
    fib_decimal_clear(&b);
}

Test(fib_decimal, sums_and_products_match_gmp_at_every_width)
{
    gmp_randstate_t random;
    gmp_randinit_mt(random);
    gmp_randseed_ui(random, 1882);
    mpz_t large;
    mpz_t small;
    mpz_inits(large, small, NULL);
    for (unsigned trial = 0; trial < 300 * FIB_WIDEST; trial++) {
        draw(large, random);
        draw(small, random);
        if (mpz_cmp(large, small) < 0)
            mpz_swap(large, small);
        expect_operations(1 + trial % FIB_WIDEST, large, small);
    }
    mpz_clears(large, small, NULL);
    gmp_randclear(random);
}

Test(fib_decimal, doubling_matches_gmp_at_every_width)
{
    mpz_t expected;
    mpz_init(expected);
    for (uint32_t n = 2; n <= 600; n++) {
        mpz_fib_ui(expected, n);
        for (unsigned width = 1; width <= FIB_WIDEST; width++)
            expect_digits(fib_doubling_decimal(n, false, width, false), expected);
    }
    mpz_clear(expected);
}

static void init_nines(FibDecimal *number, unsigned width, uint64_t count)
{
    const mp_limb_t nines = strtoull(&"999999999999999999"[FIB_WIDEST - width], NULL, 10);
    fib_decimal_init(number, width, 0);
    mp_limb_t *places = mpz_limbs_write(number->limbs, (mp_size_t)count);
    for (uint64_t i = 0; i < count; i++)
        places[i] = nines;
    mpz_limbs_finish(number->limbs, (mp_size_t)count);
}

/* (10^d - 1)^2 is d - 1 nines, an eight, d - 1 zeros and a one. */
static bool nines_multiply_exactly(unsigned width, uint64_t count, bool as_square)
{
    FibDecimal a;
    FibDecimal b;
    init_nines(&a, width, count);
    init_nines(&b, width, count);
    fib_decimal_multiply(&a, &a, as_square ? &a : &b, true);
    char *text = fib_decimal_text(&a, false);
    const size_t d = width * count;
    const bool exact = strspn(text, "9") == d - 1 && text[d - 1] == '8' &&
                       strspn(text + d, "0") == d - 1 && strcmp(text + 2 * d - 1, "1") == 0;
    free(text);
    fib_decimal_clear(&a);
    fib_decimal_clear(&b);
    return exact;
}

Test(fib_decimal, all_nines_are_exact_at_the_bound_and_wrong_one_place_past_it)
{
    for (unsigned width = 17; width <= FIB_WIDEST; width++) {
        const uint64_t most = fib_decimal_most_places(width);
        cr_assert(nines_multiply_exactly(width, most, true));
        cr_assert(nines_multiply_exactly(width, most, false));
        cr_assert_not(nines_multiply_exactly(width, most + 1, true));
    }
}

/* 2^128 = 3.40282366... 10^38 */
Test(fib_decimal, the_bound_is_two_to_the_128_over_the_base_squared)
{
    cr_assert_eq(fib_decimal_most_places(18), 340);
    cr_assert_eq(fib_decimal_most_places(17), 34028);
    cr_assert_eq(fib_decimal_most_places(16), 3402823);
    cr_assert_eq(fib_decimal_most_places(15), 340282366);
}

Test(fib_decimal, the_width_keeps_the_largest_factor_within_the_bound)
{
    for (uint32_t n = 1; n <= FIB_MAX_INDEX; n += 1 + n / 200000) {
        const unsigned width = fib_decimal_width(n);
        const uint32_t factor_index = n / 2 + 2;
        const double digits = factor_index * 0.20898764024997873 + 0.651; /* Binet's formula */
        if ((uint64_t)digits > width * fib_decimal_most_places(width))
            cr_assert_fail("F(%u) at width %u", n, width);
    }
    cr_assert_eq(fib_decimal_width(500000000), 16);
    cr_assert_eq(fib_decimal_width(FIB_MAX_INDEX), 15);
}

#endif
