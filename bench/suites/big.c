/* F(n) as a GMP integer, in binary. */
#include "bench/report/curves.h"
#include "bench/suites/term.h"

enum { LAST = 10000000 };

/* The cost of GMP's largest products, which are Schönhage and Strassen's. */
static const char FFT[] = "n log n log log n";

static const Contender contenders[] = {
    [RECURSIVE] = {"recursive", FIB_RECURSIVE, 1, 35, 30, "1.618^n", GROWTH_EXPONENTIAL, 15, 0},
    [ITERATIVE] = {"iterative", FIB_ITERATIVE, 1, 1000000, 100000, "n^2", GROWTH_POWER, 10000, 0},
    [MEMOIZED] = {"memoized", FIB_MEMOIZED, 1, 50000, 20000, "n^2", GROWTH_POWER, 2000, 0},
    [MATRIX] = {"matrix", FIB_MATRIX, 1, LAST, LAST, FFT, GROWTH_POWER, 1000000, 0},
    [DOUBLING] = {"doubling", FIB_DOUBLING, 1, LAST, LAST, FFT, GROWTH_POWER, 1000000, 0},
    [GMP] = {"gmp", VARIANT_GMP, 1, LAST, LAST, FFT, GROWTH_POWER, 1000000, 0},
};

static const int64_t sizes[] = {
    2,    5,    10,    15,    20,    25,     30,     35,     50,      100,     200,     500, 1000,
    2000, 5000, 10000, 20000, 50000, 100000, 200000, 500000, 1000000, 2000000, 5000000, LAST};

static void conclude(const Suite *suite, const Timings *timings, Text *verdict)
{
    text_add(verdict, "In big integers, ");
    const Timing *fastest = term_describe_fastest(suite, timings, LAST, verdict);
    const Timing *gmp = curve_find(suite_curve(suite, GMP, timings), LAST);
    text_format(verdict, ": %.2f times as long as GMP's own mpz_fib_ui.",
                fastest->ns.median / gmp->ns.median);
    term_describe_crossover(suite, timings, verdict);

    const Curve loop = suite_curve(suite, ITERATIVE, timings);
    const Timing *longest = &loop.rows[loop.count - 1];
    const Timing *doubling = curve_find(suite_curve(suite, DOUBLING, timings), longest->n);
    text_format(verdict, " At n = %s the loop takes %s times as long as doubling.\n",
                show_number((double)longest->n).text,
                show_number(longest->ns.median / doubling->ns.median).text);
}

static void present(const Suite *suite, const Timings *timings, Output *output)
{
    static const int64_t headline[] = {30, 1000, 10000, 100000, 1000000, LAST};
    const CurvesView view = {
        .headline_sizes = headline,
        .headline_count = COUNT_OF(headline),
        .logarithmic_n = true,
        .close_up_from = MATRIX,
        .ratio_label = "Time ÷ gmp's time",
        .close_up_title = "The fast algorithms beside GMP",
        .caption = "Median time of one call, with its 95% interval as a band. The result stays in "
                   "binary. A line ends where its algorithm would need too much time or, for the "
                   "memoized form, memory.",
    };
    curves_present(suite, timings, &view, output);
}

const Suite big_suite = {
    .name = "big",
    .title = "Fibonacci numbers in GMP integers",
    .by_default = true,
    .contenders = contenders,
    .contender_count = COUNT_OF(contenders),
    .control = GMP,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .prepare = term_prepare,
    .run = term_run_big,
    .release = term_release,
    .conclude = conclude,
    .present = present,
};
