/* F(n) as a GMP integer, in binary. */
#include "bench/term.h"

enum { LAST = LAST_BIG_N };

/* The cost of GMP's largest products, which are Schönhage and Strassen's. */
static const char FFT[] = "n log n log log n";

const Contender big_contenders[] = {
    [RECURSIVE] = {"recursive", FIB_RECURSIVE, 1, 35, 30, "1.618^n", GROWTH_EXPONENTIAL, 15, 0},
    [ITERATIVE] = {"iterative", FIB_ITERATIVE, 1, 1000000, 100000, "n^2", GROWTH_POWER, 10000, 0},
    [MEMOIZED] = {"memoized", FIB_MEMOIZED, 1, 50000, 20000, "n^2", GROWTH_POWER, 2000, 0},
    [MATRIX] = {"matrix", FIB_MATRIX, 1, LAST, LAST, FFT, GROWTH_POWER, 1000000, 0},
    [DOUBLING] = {"doubling", FIB_DOUBLING, 1, LAST, LAST, FFT, GROWTH_POWER, 1000000, 0},
    [GMP] = {"gmp", VARIANT_GMP, 1, LAST, LAST, FFT, GROWTH_POWER, 1000000, 0},
    [AUTO] = {"auto", FIB_AUTO, 1, LAST, LAST, "n log n", GROWTH_POWER, 1000000, 0},
};

static const int64_t sizes[] = {
    2,    5,    10,    15,    20,    25,     30,     35,     50,      100,     200,     500, 1000,
    2000, 5000, 10000, 20000, 50000, 100000, 200000, 500000, 1000000, 2000000, 5000000, LAST};

const Suite big_suite = {
    .name = "big",
    .title = "Fibonacci numbers in GMP integers",
    .by_default = true,
    .contenders = big_contenders,
    .contender_count = COUNT_OF(big_contenders),
    .control = GMP,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .prepare = term_prepare,
    .run = term_run_big,
    .release = term_release,
};
