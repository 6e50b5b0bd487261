/* Distributions on all positive times: exponential, lognormal, Weibull and gamma. */
#include "sim/model/distribution.h"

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

static double exponential_moment(const Recovery *recovery, int power, double from, double to)
{
    const double mean = recovery->parameters[MEAN];
    if (power == 0)
        return exponential_between(from / mean, to / mean);
    return power * pow(mean, power) * gamma_between(1 + power, from / mean, to / mean);
}

static double exponential_draw(const Recovery *recovery, bool by_length, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double mean = recovery->parameters[MEAN];
    return NS_PER_SECOND *
           (by_length ? gsl_ran_gamma(&gsl, 2, mean) : gsl_ran_exponential(&gsl, mean));
}

const Distribution EXPONENTIAL = {
    .name = "exponential",
    .example = "exponential:mean=5m",
    .keys = {{"mean", true, 1e-9, INFINITY}},
    .moment = exponential_moment,
    .draw_ns = exponential_draw,
};

static double lognormal_moment(const Recovery *recovery, int power, double from, double to)
{
    const double *p = recovery->parameters;
    const double shift = power * p[SIGMA];
    const double share = normal_between(log(from / p[MEDIAN]) / p[SIGMA] - shift,
                                        log(to / p[MEDIAN]) / p[SIGMA] - shift);
    return power == 0 ? share : pow(p[MEDIAN], power) * exp(shift * shift / 2) * share;
}

static double lognormal_draw(const Recovery *recovery, bool by_length, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    const double shift = by_length ? p[SIGMA] * p[SIGMA] : 0;
    return p[MEDIAN] * exp(shift + gsl_ran_gaussian_ziggurat(&gsl, p[SIGMA])) * NS_PER_SECOND;
}

const Distribution LOGNORMAL = {
    .name = "lognormal",
    .example = "lognormal:median=2m,sigma=1",
    .keys = {{"median", true, 1e-9, INFINITY}, {"sigma", false, 1e-6, 10}},
    .moment = lognormal_moment,
    .draw_ns = lognormal_draw,
};

static double weibull_moment(const Recovery *recovery, int power, double from, double to)
{
    const double *p = recovery->parameters;
    const double low = pow(from / p[SCALE], p[SHAPE]); /* cumulative hazards */
    const double high = pow(to / p[SCALE], p[SHAPE]);
    const double order = 1 + power / p[SHAPE];
    return power == 0 ? exponential_between(low, high)
                      : pow(p[SCALE], power) * tgamma(order) * gamma_between(order, low, high);
}

static double weibull_draw(const Recovery *recovery, bool by_length, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    const double hazard =
        by_length ? gsl_ran_gamma(&gsl, 1 + 1 / p[SHAPE], 1) : -log(random_unit(random));
    return p[SCALE] * pow(hazard, 1 / p[SHAPE]) * NS_PER_SECOND;
}

const Distribution WEIBULL = {
    .name = "weibull",
    .example = "weibull:shape=0.8,scale=5m",
    .keys = {{"shape", false, 0.05, 1e6}, {"scale", true, 1e-9, INFINITY}},
    .moment = weibull_moment,
    .draw_ns = weibull_draw,
};

static double gamma_moment(const Recovery *recovery, int power, double from, double to)
{
    const double *p = recovery->parameters;
    const double rising[] = {1, p[SHAPE], p[SHAPE] * (p[SHAPE] + 1)};
    return rising[power] * pow(p[SCALE], power) *
           gamma_between(p[SHAPE] + power, from / p[SCALE], to / p[SCALE]);
}

static double gamma_draw(const Recovery *recovery, bool by_length, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    return gsl_ran_gamma(&gsl, p[SHAPE] + by_length, p[SCALE]) * NS_PER_SECOND;
}

const Distribution GAMMA = {
    .name = "gamma",
    .example = "gamma:shape=2,scale=1m",
    .keys = {{"shape", false, 1e-3, 1e6}, {"scale", true, 1e-9, INFINITY}},
    .moment = gamma_moment,
    .draw_ns = gamma_draw,
};
