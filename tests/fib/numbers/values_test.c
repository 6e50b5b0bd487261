/* The contract of every algorithm in the table, against GMP, known values and identities. */
#include "fib/numbers/fib.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#define EACH_ALGORITHM(a) for (fib_algorithm a = 0; fib_algorithm_name(a) != NULL; (a)++)

/* How far a test can take an algorithm in a moment. */
static int64_t reach(fib_algorithm algorithm, int64_t wanted)
{
    const int64_t limit = algorithm == FIB_RECURSIVE ? 25 : fib_max_index(algorithm) / 20;
    return wanted < limit ? wanted : limit;
}

/* GMP's F(n), extended below zero by the recurrence alone: F(k - 2) = F(k) - F(k - 1). */
static void reference(mpz_t value, int64_t n)
{
    if (n >= 0) {
        mpz_fib_ui(value, (unsigned long)n);
        return;
    }
    mpz_t above;
    mpz_init_set_ui(above, 1);
    mpz_set_ui(value, 0);
    for (int64_t k = 0; k > n; k--) {
        mpz_sub(above, above, value);
        mpz_swap(above, value);
    }
    mpz_clear(above);
}

static void expect_big(fib_algorithm algorithm, int64_t n)
{
    mpz_t actual;
    mpz_t expected;
    mpz_init_set_si(actual, -12345);
    mpz_init(expected);
    reference(expected, n);
    cr_assert_eq(fib_mpz(actual, algorithm, n, FIB_ALL_THREADS), FIB_OK);
    cr_assert_eq(mpz_cmp(actual, expected), 0, "%s: F(%ld)", fib_algorithm_name(algorithm), n);
    mpz_clears(actual, expected, NULL);
}

static void expect_text(fib_algorithm algorithm, int64_t n, int base, const char *expected)
{
    char *text = NULL;
    cr_assert_eq(fib_text(&text, algorithm, n, base, 1), FIB_OK);
    cr_assert_str_eq(text, expected, "%s: F(%ld)", fib_algorithm_name(algorithm), n);
    free(text);
}

Test(fib_values, known_values)
{
    expect_text(FIB_AUTO, 0, 10, "0");
    expect_text(FIB_AUTO, -8, 10, "-21");
    expect_text(FIB_AUTO, 48, 10, "4807526976");
    expect_text(FIB_AUTO, 93, 10, "12200160415121876738");
    expect_text(FIB_AUTO, 94, 10, "19740274219868223167");
    expect_text(FIB_AUTO, -100, 10, "-354224848179261915075");
    expect_text(FIB_AUTO, 20, 16, "1a6d");
}

Test(fib_values, unsigned_words_match_gmp)
{
    mpz_t expected;
    mpz_init(expected);
    EACH_ALGORITHM(algorithm)
    {
        for (int64_t n = 0; n <= reach(algorithm, FIB_MAX_INDEX_U64); n++) {
            uint64_t value = 7;
            reference(expected, n);
            cr_assert_eq(fib_u64(&value, algorithm, (uint64_t)n), FIB_OK);
            cr_assert_eq(mpz_cmp_ui(expected, value), 0, "%s: F(%ld)",
                         fib_algorithm_name(algorithm), n);
        }
    }
    mpz_clear(expected);
}

Test(fib_values, signed_words_match_gmp)
{
    mpz_t expected;
    mpz_init(expected);
    EACH_ALGORITHM(algorithm)
    {
        const int64_t last = reach(algorithm, FIB_MAX_INDEX_I64);
        for (int64_t n = -last; n <= last; n++) {
            int64_t value = 7;
            reference(expected, n);
            cr_assert_eq(fib_i64(&value, algorithm, n), FIB_OK);
            cr_assert_eq(mpz_cmp_si(expected, value), 0, "%s: F(%ld)",
                         fib_algorithm_name(algorithm), n);
        }
    }
    mpz_clear(expected);
}

Test(fib_values, integers_match_gmp_on_both_sides_of_zero)
{
    EACH_ALGORITHM(algorithm)
    {
        for (int64_t n = -reach(algorithm, 520); n <= reach(algorithm, 520); n++)
            expect_big(algorithm, n);
    }
}

Test(fib_values, integers_match_gmp_around_powers_of_two)
{
    EACH_ALGORITHM(algorithm)
    {
        const int64_t last = reach(algorithm, algorithm == FIB_ITERATIVE ? 70000 : 2200000);
        for (int64_t power = 4; power < last; power *= 2) {
            for (int64_t n = power - 2; n <= power + 1; n++)
                expect_big(algorithm, n);
        }
    }
}

Test(fib_values, text_matches_gmp_in_every_base)
{
    const int64_t indices[] = {-1000, -94, -93, -92, -24, -1, 0, 1, 25, 92, 93, 94, 1000};
    mpz_t value;
    mpz_init(value);
    EACH_ALGORITHM(algorithm)
    {
        for (size_t i = 0; i < sizeof indices / sizeof *indices; i++) {
            if (llabs(indices[i]) > reach(algorithm, 1000))
                continue;
            reference(value, indices[i]);
            for (int base = 2; base <= 36; base++) {
                char expected[1000];
                expect_text(algorithm, indices[i], base, mpz_get_str(expected, base, value));
            }
        }
    }
    mpz_clear(value);
}

/* F(m + n) = F(m) F(n + 1) + F(m - 1) F(n) ties the 64-bit forms to the integers above them. */
Test(fib_values, addition_formula_holds_across_the_64_bit_boundary)
{
    mpz_t sum;
    mpz_t term;
    mpz_inits(sum, term, NULL);
    EACH_ALGORITHM(algorithm)
    {
        uint64_t f[FIB_MAX_INDEX_U64 + 1];
        const int64_t last = reach(algorithm, 2 * (int64_t)FIB_MAX_INDEX_U64) / 2;
        for (int64_t k = 0; k <= last; k++)
            cr_assert_eq(fib_u64(&f[k], algorithm, (uint64_t)k), FIB_OK);
        for (int64_t m = 1; m <= last; m += 4) {
            for (int64_t n = 0; n < last; n++) {
                cr_assert_eq(fib_mpz(sum, algorithm, m + n, 1), FIB_OK);
                mpz_set_ui(term, f[m]);
                mpz_submul_ui(sum, term, f[n + 1]);
                mpz_set_ui(term, f[m - 1]);
                mpz_submul_ui(sum, term, f[n]);
                cr_assert_eq(mpz_sgn(sum), 0, "%s: %ld + %ld", fib_algorithm_name(algorithm), m, n);
            }
        }
    }
    mpz_clears(sum, term, NULL);
}

Test(fib_values, gcd_of_terms_is_the_term_of_the_gcd)
{
    gmp_randstate_t random;
    gmp_randinit_mt(random);
    gmp_randseed_ui(random, 1202);
    mpz_t a;
    mpz_t b;
    mpz_inits(a, b, NULL);
    for (int trial = 0; trial < 100; trial++) {
        const int64_t divisor = 1 + (int64_t)gmp_urandomm_ui(random, 500);
        const int64_t k = 1 + (int64_t)gmp_urandomm_ui(random, 60);
        cr_assert_eq(fib_mpz(a, FIB_MATRIX, divisor * k, 1), FIB_OK);
        cr_assert_eq(fib_mpz(b, FIB_DOUBLING, -divisor * (k + 1), 1), FIB_OK);
        mpz_gcd(a, a, b);
        cr_assert_eq(fib_mpz(b, FIB_MEMOIZED, divisor, 1), FIB_OK);
        cr_assert_eq(mpz_cmp(a, b), 0, "divisor %ld, k %ld", divisor, k);
    }
    mpz_clears(a, b, NULL);
    gmp_randclear(random);
}
