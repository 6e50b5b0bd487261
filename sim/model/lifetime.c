/* Distributions on all positive times: exponential, lognormal, Weibull and gamma. */
#include "sim/model/distribution.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_log.h>
#include <math.h>

enum { MEAN = 0, MEDIAN = 0, SIGMA = 1, SHAPE = 0, SCALE = 1 };

/* The three *_between functions subtract probabilities of the nearer tail, to keep the digits. */

static double exponential_between(double from, double to)
{
    return isinf(from) ? 0 : exp(-from) * -expm1(from - to);
}

static double normal_between(double from, double to)
{
    return from > 0 ? (erfc(from * M_SQRT1_2) - erfc(to * M_SQRT1_2)) / 2
                    : (erfc(-to * M_SQRT1_2) - erfc(-from * M_SQRT1_2)) / 2;
}

/*
 * Temme's uniform expansion of the incomplete gamma function (DLMF 8.12), to its second term. It is
 * good to 1e-10 from LARGE_SHAPE up, where GSL's series takes thousands of terms.
 */
static double large_gamma_tail(double shape, double x, bool is_upper)
{
    const double mu = x / shape - 1;
    if (mu <= -1)
        return is_upper;
    const double eta = copysign(sqrt(-2 * gsl_sf_log_1plusx_mx(mu)), mu);
    const bool is_central = fabs(eta) < 0.02; /* where the closed forms cancel */
    const double c0 = is_central ? -1.0 / 3 + eta * (1.0 / 12 + eta * (-2.0 / 135 + eta / 864))
                                 : 1 / mu - 1 / eta;
    const double c1 = is_central ? -1.0 / 540 - eta / 288
                                 : 1 / (eta * eta * eta) - (1 + mu + mu * mu / 12) / (mu * mu * mu);
    const double rest = exp(-shape * eta * eta / 2) / sqrt(2 * M_PI * shape) * (c0 + c1 / shape);
    const double sign = is_upper ? 1 : -1;
    return erfc(sign * eta * sqrt(shape / 2)) / 2 + sign * rest;
}

static double gamma_tail(double shape, double x, bool is_upper)
{
    enum { LARGE_SHAPE = 1000 };
    if (x > 2 * shape + 2000)
        return !is_upper;
    if (shape >= LARGE_SHAPE)
        return large_gamma_tail(shape, x, is_upper);
    return is_upper ? gsl_cdf_gamma_Q(x, shape, 1) : gsl_cdf_gamma_P(x, shape, 1);
}

static double gamma_between(double shape, double from, double to)
{
    return to < shape ? gamma_tail(shape, to, false) - gamma_tail(shape, from, false)
                      : gamma_tail(shape, from, true) - gamma_tail(shape, to, true);
}

/* A draw can underflow, and no service recovers at time 0. */
static double positive_ns(double seconds)
{
    return seconds > DBL_MIN ? seconds * NS_PER_SECOND : DBL_MIN;
}

static double exponential_probability(const Recovery *recovery, double from, double to)
{
    const double mean = recovery->parameters[MEAN];
    return exponential_between(from / mean, to / mean);
}

static double exponential_partial_mean(const Recovery *recovery, double from, double to)
{
    const double mean = recovery->parameters[MEAN];
    return mean * gamma_between(2, from / mean, to / mean);
}

static void exponential_sample(const Recovery *recovery, Random *random, double *times_ns,
                               size_t count)
{
    const gsl_rng gsl = random_for_gsl(random);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = positive_ns(gsl_ran_exponential(&gsl, recovery->parameters[MEAN]));
}

static double exponential_tail_square(const Recovery *recovery, double time)
{
    const double mean = recovery->parameters[MEAN];
    return 2 * mean * mean * gamma_tail(3, time / mean, true);
}

static double exponential_by_length(const Recovery *recovery, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    return gsl_ran_gamma(&gsl, 2, recovery->parameters[MEAN]);
}

const Distribution EXPONENTIAL = {
    .name = "exponential",
    .example = "exponential:mean=5m",
    .keys = {{"mean", true, 1e-9, INFINITY}},
    .probability = exponential_probability,
    .partial_mean = exponential_partial_mean,
    .sample_ns = exponential_sample,
    .tail_square = exponential_tail_square,
    .sample_by_length = exponential_by_length,
};

static double standard_score(const Recovery *recovery, double time)
{
    return log(time / recovery->parameters[MEDIAN]) / recovery->parameters[SIGMA];
}

static double lognormal_probability(const Recovery *recovery, double from, double to)
{
    return normal_between(standard_score(recovery, from), standard_score(recovery, to));
}

static double lognormal_partial_mean(const Recovery *recovery, double from, double to)
{
    const double sigma = recovery->parameters[SIGMA];
    return recovery->parameters[MEDIAN] * exp(sigma * sigma / 2) *
           normal_between(standard_score(recovery, from) - sigma,
                          standard_score(recovery, to) - sigma);
}

static void lognormal_sample(const Recovery *recovery, Random *random, double *times_ns,
                             size_t count)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    for (size_t i = 0; i < count; i++)
        times_ns[i] = positive_ns(p[MEDIAN] * exp(gsl_ran_gaussian_ziggurat(&gsl, p[SIGMA])));
}

static double lognormal_tail_square(const Recovery *recovery, double time)
{
    const double *p = recovery->parameters;
    return p[MEDIAN] * p[MEDIAN] * exp(2 * p[SIGMA] * p[SIGMA]) *
           normal_between(standard_score(recovery, time) - 2 * p[SIGMA], INFINITY);
}

static double lognormal_by_length(const Recovery *recovery, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    return p[MEDIAN] * exp(p[SIGMA] * p[SIGMA] + gsl_ran_gaussian_ziggurat(&gsl, p[SIGMA]));
}

const Distribution LOGNORMAL = {
    .name = "lognormal",
    .example = "lognormal:median=2m,sigma=1",
    .keys = {{"median", true, 1e-9, INFINITY}, {"sigma", false, 1e-6, 10}},
    .probability = lognormal_probability,
    .partial_mean = lognormal_partial_mean,
    .sample_ns = lognormal_sample,
    .tail_square = lognormal_tail_square,
    .sample_by_length = lognormal_by_length,
};

static double weibull_hazard(const Recovery *recovery, double time)
{
    return pow(time / recovery->parameters[SCALE], recovery->parameters[SHAPE]);
}

static double weibull_probability(const Recovery *recovery, double from, double to)
{
    return exponential_between(weibull_hazard(recovery, from), weibull_hazard(recovery, to));
}

static double weibull_partial_mean(const Recovery *recovery, double from, double to)
{
    const double order = 1 + 1 / recovery->parameters[SHAPE];
    return recovery->parameters[SCALE] * tgamma(order) *
           gamma_between(order, weibull_hazard(recovery, from), weibull_hazard(recovery, to));
}

static void weibull_sample(const Recovery *recovery, Random *random, double *times_ns, size_t count)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    for (size_t i = 0; i < count; i++)
        times_ns[i] = positive_ns(gsl_ran_weibull(&gsl, p[SCALE], p[SHAPE]));
}

static double weibull_tail_square(const Recovery *recovery, double time)
{
    const double *p = recovery->parameters;
    const double order = 1 + 2 / p[SHAPE];
    return p[SCALE] * p[SCALE] * tgamma(order) *
           gamma_tail(order, weibull_hazard(recovery, time), true);
}

static double weibull_by_length(const Recovery *recovery, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    return p[SCALE] * pow(gsl_ran_gamma(&gsl, 1 + 1 / p[SHAPE], 1), 1 / p[SHAPE]);
}

const Distribution WEIBULL = {
    .name = "weibull",
    .example = "weibull:shape=0.8,scale=5m",
    .keys = {{"shape", false, 0.05, 1e6}, {"scale", true, 1e-9, INFINITY}},
    .probability = weibull_probability,
    .partial_mean = weibull_partial_mean,
    .sample_ns = weibull_sample,
    .tail_square = weibull_tail_square,
    .sample_by_length = weibull_by_length,
};

static double gamma_probability(const Recovery *recovery, double from, double to)
{
    const double *p = recovery->parameters;
    return gamma_between(p[SHAPE], from / p[SCALE], to / p[SCALE]);
}

static double gamma_partial_mean(const Recovery *recovery, double from, double to)
{
    const double *p = recovery->parameters;
    return p[SHAPE] * p[SCALE] * gamma_between(p[SHAPE] + 1, from / p[SCALE], to / p[SCALE]);
}

static void gamma_sample(const Recovery *recovery, Random *random, double *times_ns, size_t count)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    for (size_t i = 0; i < count; i++)
        times_ns[i] = positive_ns(gsl_ran_gamma(&gsl, p[SHAPE], p[SCALE]));
}

static double gamma_tail_square(const Recovery *recovery, double time)
{
    const double *p = recovery->parameters;
    return p[SHAPE] * (p[SHAPE] + 1) * p[SCALE] * p[SCALE] *
           gamma_tail(p[SHAPE] + 2, time / p[SCALE], true);
}

static double gamma_by_length(const Recovery *recovery, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    return gsl_ran_gamma(&gsl, p[SHAPE] + 1, p[SCALE]);
}

const Distribution GAMMA = {
    .name = "gamma",
    .example = "gamma:shape=2,scale=1m",
    .keys = {{"shape", false, 1e-3, 1e6}, {"scale", true, 1e-9, INFINITY}},
    .probability = gamma_probability,
    .partial_mean = gamma_partial_mean,
    .sample_ns = gamma_sample,
    .tail_square = gamma_tail_square,
    .sample_by_length = gamma_by_length,
};
