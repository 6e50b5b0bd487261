#include "common/moments.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

void moments_add(Moments *moments, double value)
{
    moments_merge(moments, &(Moments){.count = 1, .mean = value, .min = value, .max = value});
}

void moments_merge(Moments *moments, const Moments *more)
{
    if (moments->count == 0) {
        *moments = *more;
    } else if (more->count > 0) {
        const double share = more->count / (moments->count + more->count);
        const double gap = more->mean - moments->mean;
        moments->squares += more->squares + gap * gap * share * moments->count;
        moments->mean += gap * share;
        moments->count += more->count;
        moments->min = more->min < moments->min ? more->min : moments->min;
        moments->max = more->max > moments->max ? more->max : moments->max;
    }
}

Estimate moments_estimate(const Moments *moments)
{
    if (moments->count < 2)
        return (Estimate){moments->count > 0 ? moments->mean : (double)NAN, NAN, NAN};
    const double freedom = moments->count - 1;
    const double margin = gsl_cdf_tdist_Pinv(0.975, fmin(freedom, 1e6)) *
                          sqrt(moments->squares / freedom / moments->count);
    return (Estimate){moments->mean, moments->mean - margin, moments->mean + margin};
}

double moments_unmet_chance(const Moments *moments)
{
    return -expm1(log(0.025) / moments->count);
}

Estimate moments_estimate_share(const Moments *moments)
{
    const Estimate seen = moments_estimate(moments);
    if (isnan(seen.low))
        return seen;
    const double unmet = moments_unmet_chance(moments); /* of an outcome that could be 0 or 1 */
    return (Estimate){seen.mean, fmax(seen.low - unmet * seen.mean, 0),
                      fmin(seen.high + unmet * (1 - seen.mean), 1)};
}
