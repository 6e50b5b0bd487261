#include "sim/model/fit.h"

#include "common/sort.h"
#include "sim/model/distribution.h"

#include <assert.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

typedef struct {
    const double *values;
    size_t count;
    double mean, mean_log, variance_log;
} Durations;

static Durations describe(const double *values, size_t count)
{
    Durations sample = {.values = values, .count = count};
    for (size_t i = 0; i < count; i++) {
        const double logarithm = log(values[i]);
        const double gap = logarithm - sample.mean_log;
        sample.mean += values[i] / (double)count;
        sample.mean_log += gap / (double)(i + 1);
        sample.variance_log += gap * (logarithm - sample.mean_log) / (double)count;
    }
    return sample;
}

/* The shape at which `score`, a function of its logarithm, is zero; NaN if none is near `guess`. */
static double solve_shape(double (*score)(double, void *), Durations *sample, double guess)
{
    enum { MOST_STEPS = 100, LOG_REACH = 8 };
    static const double LOG_TOLERANCE = 1e-9;
    gsl_function function = {score, sample};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    double shape = NAN;
    if (solver && isfinite(log(guess)) &&
        gsl_root_fsolver_set(solver, &function, log(guess) - LOG_REACH, log(guess) + LOG_REACH) ==
            GSL_SUCCESS) {
        for (int step = 0; step < MOST_STEPS && isnan(shape); step++)
            if (gsl_root_fsolver_iterate(solver) == GSL_SUCCESS &&
                gsl_root_fsolver_x_upper(solver) - gsl_root_fsolver_x_lower(solver) < LOG_TOLERANCE)
                shape = exp(gsl_root_fsolver_root(solver));
    }
    gsl_root_fsolver_free(solver);
    return shape;
}

/* Each family gives its parameters and the mean log-likelihood. */

static double fit_lognormal(Durations *sample, Recovery *fit)
{
    const double sigma = sqrt(sample->variance_log);
    *fit = (Recovery){.kind = &LOGNORMAL, .parameters = {exp(sample->mean_log), sigma}};
    return -sample->mean_log - log(sigma) - log(2 * M_PI) / 2 - 0.5;
}

/* The means of y^shape and y^shape log y, with y = x / max, so that no power overflows. */
static void weibull_means(const Durations *sample, double shape, double means[2])
{
    const double max = sample->values[sample->count - 1];
    means[0] = means[1] = 0;
    double logarithm = 0;
    double power = 0;
    for (size_t i = 0; i < sample->count; i++) {
        if (i == 0 || sample->values[i] != sample->values[i - 1]) {
            logarithm = log(sample->values[i] / max);
            power = exp(shape * logarithm) / (double)sample->count;
        }
        means[0] += power;
        means[1] += power * logarithm;
    }
}

static double weibull_score(double log_shape, void *context)
{
    const Durations *sample = context;
    double means[2];
    weibull_means(sample, exp(log_shape), means);
    const double headroom = log(sample->values[sample->count - 1]) - sample->mean_log;
    return exp(log_shape) * (means[1] / means[0] + headroom) - 1;
}

static double fit_weibull(Durations *sample, Recovery *fit)
{
    const double shape = solve_shape(weibull_score, sample, M_PI / sqrt(6 * sample->variance_log));
    double means[2];
    weibull_means(sample, shape, means);
    const double scale = sample->values[sample->count - 1] * pow(means[0], 1 / shape);
    *fit = (Recovery){.kind = &WEIBULL, .parameters = {shape, scale}};
    return log(shape) + shape * (sample->mean_log - log(scale)) - sample->mean_log - 1;
}

static double gamma_score(double log_shape, void *context)
{
    const Durations *sample = context;
    return log_shape - gsl_sf_psi(exp(log_shape)) - (log(sample->mean) - sample->mean_log);
}

static double fit_gamma(Durations *sample, Recovery *fit)
{
    const double shape = solve_shape(gamma_score, sample, 1 / sample->variance_log);
    const double scale = sample->mean / shape;
    *fit = (Recovery){.kind = &GAMMA, .parameters = {shape, scale}};
    return (shape - 1) * sample->mean_log - shape - shape * log(scale) - lgamma(shape);
}

static double fit_exponential(Durations *sample, Recovery *fit)
{
    *fit = (Recovery){.kind = &EXPONENTIAL, .parameters = {sample->mean}};
    return -log(sample->mean) - 1;
}

/* How many parameters it has, or 0 if one is out of range. */
static int valid_parameters(const Recovery *fit)
{
    const DistributionKey *keys = fit->kind->keys;
    int count = 0;
    for (; count < 2 && keys[count].name; count++)
        if (!(fit->parameters[count] >= keys[count].min &&
              fit->parameters[count] <= keys[count].max))
            return 0;
    return count;
}

static const struct {
    const Distribution *kind;
    double (*fit)(Durations *, Recovery *);
} FAMILIES[FIT_FAMILIES] = {{&LOGNORMAL, fit_lognormal},
                            {&WEIBULL, fit_weibull},
                            {&GAMMA, fit_gamma},
                            {&EXPONENTIAL, fit_exponential}};

bool fit_one(const Distribution *family, const double *sorted, size_t count, Fit *fit)
{
    assert(count > 0);
    Durations sample = describe(sorted, count);
    size_t f = 0;
    while (FAMILIES[f].kind != family)
        f++;
    fit->log_likelihood = (double)count * FAMILIES[f].fit(&sample, &fit->recovery);
    const int parameters = valid_parameters(&fit->recovery);
    fit->aic = 2 * (parameters - fit->log_likelihood);
    return parameters > 0;
}

size_t fit_all(const double *sorted, size_t count, Fit fits[FIT_FAMILIES])
{
    size_t fitted = 0;
    for (size_t f = 0; f < FIT_FAMILIES; f++)
        fitted += fit_one(FAMILIES[f].kind, sorted, count, &fits[fitted]);
    sort_by_first(fits, fitted, sizeof *fits);
    return fitted;
}

const char *fit_family(const Fit *fit)
{
    return fit->recovery.kind->name;
}
