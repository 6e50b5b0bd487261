/* Mean and variance, in a form that merges without losing digits (Chan, Golub and LeVeque). */
#ifndef COMMON_MOMENTS_H
#define COMMON_MOMENTS_H

/* Start from {0}. */
typedef struct {
    double count, mean;
    double squares; /* of the distances from the mean, summed */
    double min, max;
} Moments;

typedef struct {
    double mean, low, high;
} Estimate;

void moments_add(Moments *moments, double value);
void moments_merge(Moments *moments, const Moments *more);

/* The mean and its 95% interval, by Student's t. NaN where there are too few values. */
Estimate moments_estimate(const Moments *moments);

/* One sample in 40 of this size misses an outcome that is this likely. */
double moments_unmet_chance(const Moments *moments);

/* The estimate for values from 0 to 1, widened by the outcomes that so few may not have met. */
Estimate moments_estimate_share(const Moments *moments);

#endif
