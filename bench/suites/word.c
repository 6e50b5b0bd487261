/* F(n) in one 64-bit word. */
#include "bench/term.h"

enum { LAST = FIB_MAX_INDEX_U64 };

static const Contender contenders[] = {
    [RECURSIVE] = {"recursive", FIB_RECURSIVE, 1, ARTICLE_N, 32, "1.618^n", GROWTH_EXPONENTIAL, 16,
                   0},
    [ITERATIVE] = {"iterative", FIB_ITERATIVE, 1, LAST, LAST, "n", GROWTH_POWER, 30, 0},
    [MEMOIZED] = {"memoized", FIB_MEMOIZED, 1, LAST, LAST, "n", GROWTH_POWER, 30, 0},
    [MATRIX] = {"matrix", FIB_MATRIX, 1, LAST, LAST, "log n", GROWTH_LOGARITHMIC, 2, 0},
    [DOUBLING] = {"doubling", FIB_DOUBLING, 1, LAST, LAST, "log n", GROWTH_LOGARITHMIC, 2, 0},
    [GMP] = {"gmp", VARIANT_GMP, 1, LAST, LAST, "constant (a table)", GROWTH_POWER, 2, 0},
};

static const int64_t sizes[] = {1,  2,  4,  6,         8,  10, 12, 16, 20,  25,
                                30, 35, 40, ARTICLE_N, 56, 64, 72, 80, LAST};

static bool run_gmp(const Term *term, uint64_t calls)
{
    const unsigned long expected = mpz_get_ui(term->expected);
    mpz_t value;
    mpz_init(value);
    bool right = true;
    for (uint64_t i = 0; i < calls && right; i++) {
        mpz_fib_ui(value, (unsigned long)term->n);
        right = mpz_size(value) == mpz_size(term->expected) && mpz_get_ui(value) == expected;
    }
    mpz_clear(value);
    return right;
}

static bool run(void *context, uint64_t calls)
{
    const Term *term = context;
    if (term->variant == VARIANT_GMP)
        return run_gmp(term, calls);
    uint64_t expected = 0;
    mpz_export(&expected, NULL, 1, sizeof expected, 0, 0, term->expected);
    /* Read anew for each call, so that not even link-time optimisation can hoist the work. */
    const volatile uint64_t n = (uint64_t)term->n;
    for (uint64_t i = 0; i < calls; i++) {
        uint64_t value = 0;
        if (fib_u64(&value, (fib_algorithm)term->variant, n) != FIB_OK || value != expected)
            return false;
    }
    return true;
}

const Suite word_suite = {
    .name = "word",
    .title = "Fibonacci numbers in 64 bits",
    .by_default = true,
    .contenders = contenders,
    .contender_count = COUNT_OF(contenders),
    .control = GMP,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .prepare = term_prepare,
    .run = run,
    .release = term_release,
};
