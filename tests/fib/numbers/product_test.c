/* The transform's products and the sums of places, against GMP's. */
#include "fib/numbers/fib.h"
#include "fib/numbers/places.h"
#include "fib/numbers/product.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#if FIB_HAS_TRANSFORM

static const FibBase bases[] = {
    {2, 44, INT64_C(1) << 44},
    {2, 43, INT64_C(1) << 43},
    {10, 13, INT64_C(10000000000000)},
    {10, 12, INT64_C(1000000000000)},
};
#define EACH_BASE(base) for (const FibBase *(base) = bases; (base) < bases + 4; (base)++)

static gmp_randstate_t random_state;
static FibTeam *team;

#define EACH_WIDTH(lanes) for (unsigned(lanes) = 4; (lanes) <= fib_product_lanes(); (lanes) *= 2)

static void start(void)
{
    if (fib_product_lanes() == 0)
        cr_skip_test("this processor has no fused multiply-add");
    team = fib_team_start(3);
    gmp_randinit_mt(random_state);
    gmp_randseed_ui(random_state, 1882);
}

static void finish(void)
{
    fib_team_stop(team);
    if (fib_product_lanes() > 0)
        gmp_randclear(random_state);
}

TestSuite(fib_product, .init = start, .fini = finish);

/* Runs of the largest and the smallest place make the longest carries and borrows. */
typedef enum { LARGEST, RANDOM, RUNS, PATTERNS } Pattern;

static FibNumber draw(size_t count, size_t longest, Pattern pattern, const FibBase *base)
{
    const FibNumber number = {calloc(fib_product_places(longest) + 1, sizeof(int64_t)), count};
    int64_t place = base->value - 1;
    for (size_t i = 0; i < count; i++) {
        if (pattern == RANDOM)
            place = (int64_t)gmp_urandomm_ui(random_state, (unsigned long)base->value);
        else if (pattern == RUNS && gmp_urandomm_ui(random_state, 8) == 0)
            place = base->value - 1 - place;
        number.places[i] = place;
    }
    number.places[count - 1] |= 1;
    return number;
}

/* By halves, and with no help from the code under test. */
static void evaluate(mpz_ptr value, const int64_t *places, size_t count, const FibBase *base)
{
    if (count <= 1) {
        mpz_set_si(value, count == 0 ? 0 : places[0]);
        return;
    }
    mpz_t part;
    mpz_init(part);
    evaluate(value, places + count / 2, count - count / 2, base);
    mpz_ui_pow_ui(part, base->radix, count / 2 * base->width);
    mpz_mul(value, value, part);
    evaluate(part, places, count / 2, base);
    mpz_add(value, value, part);
    mpz_clear(part);
}

static void expect_value(const FibNumber *number, mpz_srcptr expected, const FibBase *base)
{
    if (base->radix == 2) {
        mpz_t actual;
        mpz_init(actual);
        fib_places_to_mpz(actual, number, base, team);
        cr_assert_eq(mpz_cmp(actual, expected), 0, "%zu places", number->count);
        mpz_clear(actual);
    }
    const int text_base = base->radix == 2 ? 2 << number->count % 5 : 10;
    char *actual = fib_places_text(number, false, text_base, base, number->count % 2 ? team : NULL);
    char *digits = mpz_get_str(NULL, text_base, expected);
    cr_assert_eq(strcmp(actual, digits), 0, "%zu places", number->count);
    free(digits);
    free(actual);
}

/* A second factor of no places stands for two squares, of which the second is shorter. */
static void expect_product_on(unsigned lanes, size_t a_count, size_t b_count, Pattern pattern,
                              const FibBase *base)
{
    const size_t longest = a_count > b_count ? a_count : b_count;
    const bool are_squares = b_count == 0;
    FibNumber a = draw(a_count, longest, pattern, base);
    FibNumber b = draw(are_squares ? a_count - a_count / 3 : b_count, longest, pattern, base);
    mpz_t x;
    mpz_t y;
    mpz_inits(x, y, NULL);
    evaluate(x, a.places, a.count, base);
    evaluate(y, b.places, b.count, base);
    mpz_mul(x, x, are_squares ? x : y);

    FibTeam *helpers = pattern == LARGEST ? NULL : team;
    FibMultiplier *multiplier = fib_multiplier_new(base, longest, lanes, helpers);
    (are_squares ? fib_square_both : fib_multiply)(multiplier, &a, &b);
    fib_places_carry(&a, 0, base, helpers);
    expect_value(&a, x, base);
    if (are_squares) {
        mpz_mul(y, y, y);
        fib_places_carry(&b, 0, base, helpers);
        expect_value(&b, y, base);
    }
    free(multiplier);
    free(a.places);
    free(b.places);
    mpz_clears(x, y, NULL);
}

static void expect_product(size_t a_count, size_t b_count, Pattern pattern, const FibBase *base)
{
    EACH_WIDTH(lanes)
    expect_product_on(lanes, a_count, b_count, pattern, base);
}

Test(fib_product, short_products_of_every_shape_match_gmp)
{
    EACH_BASE(base)
    for (size_t a = 1; a <= 28; a++)
        for (size_t b = 0; b <= 28; b++)
            for (Pattern pattern = 0; pattern < PATTERNS; pattern++)
                expect_product(a, b, pattern, base);
}

/* Factors of `length` and `length` + 2 places fill a transform exactly; one more takes the next. */
Test(fib_product, products_match_gmp_on_both_sides_of_each_length)
{
    size_t turn = 0;
    for (size_t power = 16; power <= 8192; power *= 2)
        for (size_t length = 2 * power; length <= 3 * power; length += power)
            for (Pattern pattern = 0; pattern < PATTERNS; pattern++) {
                const FibBase *base = &bases[turn++ % 4];
                expect_product(length, length + 2, pattern, base);
                expect_product(length + 1, length + 2, pattern, base);
                expect_product(length, 0, pattern, base);
                expect_product(length + 1, 0, pattern, base);
            }
}

/* (B^L - 1)^2 is a one, L - 1 zeros, B - 2, and L - 1 of the largest place. */
static bool largest_places_square_exactly(unsigned lanes, size_t count, const FibBase *base)
{
    FibNumber a = draw(count, count, LARGEST, base);
    FibMultiplier *multiplier = fib_multiplier_new(base, count, lanes, team);
    fib_multiply(multiplier, &a, &a);
    fib_places_carry(&a, 0, base, team);
    bool exact = a.count == 2 * count && a.places[0] == 1 && a.places[count] == base->value - 2;
    for (size_t i = 1; i < count; i++)
        exact = exact && a.places[i] == 0 && a.places[count + i] == base->value - 1;
    free(multiplier);
    free(a.places);
    return exact;
}

/* The method fails where a coefficient reaches three quarters of the primes' product. */
Test(fib_product, the_largest_places_are_exact_at_the_bound_and_wrong_well_past_it)
{
    const size_t most = fib_product_most_places(&bases[0]);
    EACH_WIDTH(lanes)
    {
        cr_assert(largest_places_square_exactly(lanes, most, &bases[0]));
        cr_assert_not(largest_places_square_exactly(lanes, most / 5 * 8, &bases[0]));
    }
}

/* 2^195 = 5.02168138... 10^58 */
Test(fib_product, the_bound_is_two_to_the_195_over_the_base_to_the_fourth)
{
    cr_assert_eq(fib_product_most_places(&bases[0]), 2 << 19);
    cr_assert_eq(fib_product_most_places(&bases[1]), 2 << 23);
    cr_assert_eq(fib_product_most_places(&bases[2]), 2 * 5021681);
}

Test(fib_product, the_base_keeps_the_largest_factor_within_the_bound)
{
    for (uint32_t n = 1; n <= FIB_MAX_INDEX; n += 1 + n / 20000) {
        const uint32_t factor_index = n / 2 + 2;
        const double digits = factor_index * 0.20898764024997873 + 0.651; /* Binet's formula */
        const double bits = factor_index * 0.6942419136306174 - 0.16;
        const FibBase binary = fib_doubling_base(n, 2);
        const FibBase decimal = fib_doubling_base(n, 10);
        if ((uint64_t)digits > decimal.width * fib_product_most_places(&decimal) ||
            (uint64_t)bits > binary.width * fib_product_most_places(&binary))
            cr_assert_fail("F(%u)", n);
    }
    cr_assert_eq(fib_doubling_base(1000000000, 10).width, 13);
    cr_assert_eq(fib_doubling_base(FIB_MAX_INDEX, 10).width, 12);
    cr_assert_eq(fib_doubling_base(FIB_MAX_INDEX, 2).width, 43);
}

Test(fib_product, sums_match_gmp)
{
    mpz_t x;
    mpz_t y;
    mpz_inits(x, y, NULL);
    for (size_t trial = 0; trial < 2000; trial++) {
        const FibBase *base = &bases[trial % 4];
        const size_t long_enough_to_share = trial % 101 == 0 ? 6000 : 0;
        const size_t shorter = 1 + long_enough_to_share + gmp_urandomm_ui(random_state, 20);
        FibNumber a = draw(shorter + 1 + trial / 4 % 3, shorter + 3, trial / 12 % PATTERNS, base);
        FibNumber b = draw(shorter, shorter + 3, trial / 36 % PATTERNS, base);
        evaluate(x, a.places, a.count, base);
        evaluate(y, b.places, b.count, base);
        fib_places_mix(&a, &b, (FibSum){4, -1, -2}, (FibSum){4, 1, 2}, base, team);
        mpz_mul_ui(x, x, 4);
        mpz_add_ui(y, y, 2);
        mpz_sub(x, x, y);
        mpz_addmul_ui(y, y, 1);
        mpz_add(y, y, x);
        expect_value(&a, x, base);
        expect_value(&b, y, base);
        free(a.places);
        free(b.places);
    }
    mpz_clears(x, y, NULL);
}

Test(fib_product, doubling_matches_gmp_in_every_base)
{
    mpz_t expected;
    mpz_init(expected);
    for (uint32_t n = 4; n <= 2000000; n += 1 + n / 500 * (n / 500)) {
        mpz_fib_ui(expected, n);
        EACH_BASE(base)
        {
            FibNumber term;
            cr_assert(fib_doubling_places(&term, n, base, n % 2 == 0 ? team : NULL));
            expect_value(&term, expected, base);
            free(term.places);
        }
    }
    mpz_clear(expected);
}

#endif
