/*
 * Quantiles within 0.8%, in constant memory. A value's bucket is its exponent and the top seven
 * bits of its mantissa, so counting takes no logarithm and no division.
 */
#ifndef SIM_CLIENT_HISTOGRAM_H
#define SIM_CLIENT_HISTOGRAM_H

#include "common/moments.h"
#include "sim/model/recovery.h"

#include <math.h>

enum {
    BUCKET_SHIFT = 52 - 7,
    FIRST_BUCKET_BITS = (1023 - 48) << 7, /* bucket 0 takes all up to 2^-48, and reads as zero */
    BUCKET_COUNT = 256 << 7,
    WHOLE_BUCKETS = 2 << 7, /* each whole number below this has a bucket to itself */
};

typedef struct {
    uint64_t counts[BUCKET_COUNT];
} Histogram;

/* For a value that histogram_spans(), this is quicker than histogram_bucket(). */
static inline int64_t histogram_spanned_bucket(double value)
{
    return ((int64_t)(DoubleBits){.value = value}.bits >> BUCKET_SHIFT) - FIRST_BUCKET_BITS;
}

/* Values below the first bucket go in it, and those past the last go in that. */
static inline int64_t histogram_bucket(double value)
{
    return CLAMP(histogram_spanned_bucket(value), 0, BUCKET_COUNT - 1);
}

/* Whether no value in the range needs clamping. A NaN would show only in the mean. */
static inline bool histogram_spans(const Moments *range)
{
    return range->min >= 0x1p-48 && range->max < 0x1p208 && !isnan(range->mean);
}

/* `range` describes all the values of both. It saves a visit to every bucket. */
void histogram_merge(Histogram *histogram, const Histogram *more, const Moments *range);

/* For each of the ascending shares, the least value with that share at or below it. */
void histogram_quantiles(const Histogram *histogram, const Moments *range, bool whole_numbers,
                         const double *shares, double *quantiles, int count);

#endif
