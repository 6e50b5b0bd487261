/* Fits and crossovers, on curves whose laws are known. */
#include "bench/growth.h"

#include <criterion/criterion.h>
#include <math.h>

enum { POINTS = 12 };

/* n = 5, 10, ... 60, each with an interval of +-`noise`. */
static Curve sample(Timing rows[POINTS], double (*law)(double), double noise)
{
    for (size_t i = 0; i < POINTS; i++) {
        const int64_t n = 5 * ((int64_t)i + 1);
        const double ns = law((double)n);
        rows[i] = (Timing){.n = n, .ns = {ns, ns * (1 - noise), ns * (1 + noise), 21, 0}};
    }
    return (Curve){rows, POINTS};
}

static double golden(double n)
{
    return 3 * pow(1.618034, n);
}

static double quadratic(double n)
{
    return n * n;
}

static double linear(double n)
{
    return 22 * n;
}

static double logarithmic(double n)
{
    return 4 + 1.5 * log2(n);
}

static void expect_fit(double (*law)(double), GrowthModel model, double estimate, const char *text)
{
    Timing rows[POINTS];
    Growth growth;
    cr_assert(growth_fit(sample(rows, law, 0), model, 1, &growth));
    cr_assert_float_eq(growth.estimate, estimate, 1e-9);
    cr_assert_float_eq(growth.r_squared, 1, 1e-9);
    cr_assert_str_eq(show_growth(&growth).text, text);
}

Test(bench_growth, each_model_recovers_its_law)
{
    expect_fit(golden, GROWTH_EXPONENTIAL, 1.618034, "1.618^n");
    expect_fit(quadratic, GROWTH_POWER, 2, "n^2.00");
    expect_fit(logarithmic, GROWTH_LOGARITHMIC, 1.5, "1.50 ns × log2 n");
}

/* Through (1, 1), (2, 3), (3, 3) the slope is 1 with variance 1/3, and t(1) is 12.7062. */
Test(bench_growth, the_interval_is_students)
{
    const Timing rows[] = {
        {.n = 2, .ns.median = 1}, {.n = 4, .ns.median = 3}, {.n = 8, .ns.median = 3}};
    Growth growth;
    cr_assert(growth_fit((Curve){rows, 3}, GROWTH_LOGARITHMIC, 1, &growth));
    cr_assert_float_eq(growth.high, 1 + 12.7062 / sqrt(3), 1e-4);
    cr_assert_float_eq(growth.r_squared, 0.75, 1e-12);
}

Test(bench_growth, the_fit_uses_the_tail_and_needs_three_points)
{
    Timing rows[POINTS];
    const Curve curve = sample(rows, quadratic, 0);
    rows[0].ns.median = 1e6;
    Growth growth;
    cr_assert(growth_fit(curve, GROWTH_POWER, 50, &growth));
    cr_assert(growth.n_min == 50 && growth.n_max == 60);
    cr_assert_float_eq(growth.estimate, 2, 1e-9);
    cr_assert_not(growth_fit(curve, GROWTH_POWER, 51, &growth));
}

Test(bench_growth, a_crossover_is_where_the_laws_meet)
{
    Timing first[POINTS];
    Timing second[POINTS];
    const Curve steady = sample(first, linear, 0.01);
    const Curve steep = sample(second, quadratic, 0.01);
    Crossover crossover;
    cr_assert(crossover_find(steady, steep, &crossover));
    cr_assert_float_eq(crossover.n, 22, 1e-9);
    cr_assert(crossover.n_low == 20 && crossover.n_high == 25);
    cr_assert_not(crossover_find(steep, steady, &crossover));
}

Test(bench_growth, curves_that_cross_within_their_noise_have_no_crossover)
{
    Timing first[POINTS];
    Timing second[POINTS];
    Crossover crossover;
    cr_assert_not(
        crossover_find(sample(first, linear, 0.9), sample(second, quadratic, 0.9), &crossover));
}
