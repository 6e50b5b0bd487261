#include "bench/timing.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

Test(bench_statistics, outliers_are_counted_and_do_not_move_the_median)
{
    const double values[] = {12, 1000, 10, 11, 13, 9, 0.5, 8, 14};
    const Summary summary = summarise(values, 9);
    cr_assert_eq(summary.median, 11);
    cr_assert_eq(summary.samples, 9);
    cr_assert_eq(summary.outliers, 2);
}

Test(bench_statistics, few_samples_give_their_whole_range)
{
    const double values[] = {5, 7, 6};
    const Summary one = summarise(values, 1);
    const Summary three = summarise(values, 3);
    cr_assert(one.low == 5 && one.median == 5 && one.high == 5);
    cr_assert(three.low == 5 && three.median == 6 && three.high == 7);
}

Test(bench_statistics, the_interval_is_the_one_that_resampling_finds)
{
    enum { COUNT = 21, RESAMPLES = 20000 };
    static double medians[RESAMPLES];
    double values[COUNT];
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = gsl_ran_lognormal(random, 0, 1);
    for (size_t i = 0; i < RESAMPLES; i++) {
        double resample[COUNT];
        gsl_ran_sample(random, resample, COUNT, values, COUNT, sizeof *values);
        medians[i] = gsl_stats_median(resample, 1, COUNT);
    }
    gsl_rng_free(random);
    gsl_sort(medians, 1, RESAMPLES);
    const Summary summary = summarise(values, COUNT);
    cr_assert_eq(summary.low, medians[RESAMPLES / 40]);
    cr_assert_eq(summary.high, medians[RESAMPLES - RESAMPLES / 40]);
}

Test(bench_statistics, the_interval_covers_the_true_median_about_95_times_in_100)
{
    enum { TRIALS = 4000 };
    const size_t counts[] = {5, 11, 21, 40};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double values[MAX_SAMPLES];
            for (size_t i = 0; i < counts[c]; i++)
                values[i] = gsl_ran_lognormal(random, 0, 1);
            const Summary summary = summarise(values, counts[c]);
            covered += summary.low <= 1 && 1 <= summary.high;
        }
        cr_assert_float_eq((double)covered / TRIALS, 0.95, 0.04, "%zu samples: %d", counts[c],
                           covered);
    }
    gsl_rng_free(random);
}

Test(bench_statistics, a_ratio_is_taken_round_by_round)
{
    const Timing ours = {.ns.median = 5, .round_ns = {[0] = 5, [20] = 5, [39] = 50}};
    const Timing baseline = {.ns.median = 100, .round_ns = {[0] = 10, [21] = 10, [40] = 100}};
    const Summary ratio = timing_ratio(&ours, &baseline);
    cr_assert(ratio.samples == 3 && ratio.low == 0.5 && ratio.high == 0.5);
}
