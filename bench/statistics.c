/* Robust summaries of timing samples. */
#include "bench/timing.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

#define TAIL 0.025
#define FENCE 1.5

/*
 * The percentile bootstrap of a median needs no resampling. A resample's median is at or below the
 * k-th smallest value when more than half of its draws are, which is a binomial tail. So this is
 * the interval of infinitely many resamples, free of their noise.
 */
static size_t lower_bootstrap_rank(size_t count)
{
    size_t rank = 0;
    while (rank + 1 < count &&
           gsl_cdf_binomial_Q((unsigned)((count - 1) / 2), (double)(rank + 1) / (double)count,
                              (unsigned)count) < TAIL)
        rank++;
    return rank;
}

static size_t count_outliers(const double *sorted, size_t count)
{
    const double lower = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.25);
    const double upper = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.75);
    const double reach = FENCE * (upper - lower);
    size_t outliers = 0;
    for (size_t i = 0; i < count; i++)
        outliers += sorted[i] < lower - reach || sorted[i] > upper + reach;
    return outliers;
}

Summary summarise(const double *values, size_t count)
{
    double sorted[MAX_SAMPLES];
    memcpy(sorted, values, count * sizeof *sorted);
    gsl_sort(sorted, 1, count);
    const size_t rank = lower_bootstrap_rank(count);
    return (Summary){
        .median = gsl_stats_median_from_sorted_data(sorted, 1, count),
        .low = sorted[rank],
        .high = sorted[count - 1 - rank],
        .samples = count,
        .outliers = count_outliers(sorted, count),
    };
}
