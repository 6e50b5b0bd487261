#include "sim/client/histogram.h"

#include <math.h>

void histogram_merge(Histogram *histogram, const Histogram *more, const Moments *range)
{
    for (int64_t i = histogram_bucket(range->min); i <= histogram_bucket(range->max); i++)
        histogram->counts[i] += more->counts[i];
}

static double lower_edge(int64_t bucket)
{
    return (DoubleBits){.bits = (uint64_t)(bucket + FIRST_BUCKET_BITS) << BUCKET_SHIFT}.value;
}

static double typical_value(int64_t bucket, bool whole_numbers)
{
    if (bucket == 0)
        return 0;
    const double middle = (lower_edge(bucket) + lower_edge(bucket + 1)) / 2;
    return whole_numbers ? floor(middle) : middle;
}

void histogram_quantiles(const Histogram *histogram, const Moments *range, bool whole_numbers,
                         const double *shares, double *quantiles, int count)
{
    int64_t bucket = histogram_bucket(range->min);
    const int64_t last = histogram_bucket(range->max);
    uint64_t so_far = histogram->counts[bucket];
    for (int i = 0; i < count; i++) {
        while (bucket < last && (double)so_far < shares[i] * range->count)
            so_far += histogram->counts[++bucket];
        const double value = fmax(typical_value(bucket, whole_numbers), range->min);
        quantiles[i] = range->count > 0 ? fmin(value, range->max) : (double)NAN;
    }
}
