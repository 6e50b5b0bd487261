/* F(n) in one 64-bit word. */
#include "bench/report/article.h"
#include "bench/report/curves.h"
#include "bench/suites/term.h"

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

static void conclude(const Suite *suite, const Timings *timings, Text *verdict)
{
    text_add(verdict, "In 64 bits, ");
    const Timing *fastest = term_describe_fastest(suite, timings, LAST, verdict);
    const Timing *loop = curve_find(suite_curve(suite, ITERATIVE, timings), LAST);
    if (fastest != loop)
        text_format(verdict, "; the loop takes %s", show_ns(loop->ns.median).text);
    text_add(verdict, ".");
    term_describe_crossover(suite, timings, verdict);
    Growth growth;
    if (suite_growth(suite, RECURSIVE, timings, &growth))
        text_format(verdict, " The recursion's time grows as %s; theory says %s.",
                    show_growth(&growth).text, contenders[RECURSIVE].theory);
    text_add(verdict, "\n");
    article_conclude(suite, timings, verdict);
}

static void present(const Suite *suite, const Timings *timings, Output *output)
{
    static const int64_t headline[] = {10, 20, 30, ARTICLE_N, LAST};
    const CurvesView view = {
        .headline_sizes = headline,
        .headline_count = COUNT_OF(headline),
        .close_up_from = ITERATIVE,
        .close_up_title = "Without the recursion",
        .caption = "Median time of one call, with its 95% interval as a band. F(93) is the last "
                   "term that fits in 64 bits. GMP reads these terms from a table, so its line is "
                   "the cost of a call and its check.",
    };
    curves_present(suite, timings, &view, output);
    article_present(suite, timings, output);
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
    .conclude = conclude,
    .present = present,
};
