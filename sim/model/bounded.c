/* Distributions that start at a set time: uniform, log-uniform, constant and Pareto. */
#include "sim/model/distribution.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { MIN = 0, MAX = 1, TIME = 0, PARETO_SHAPE = 0, PARETO_MIN = 1 };

static double within(const Recovery *recovery, double time)
{
    return fmin(fmax(time, recovery->parameters[MIN]), recovery->parameters[MAX]);
}

static double uniform_moment(const Recovery *recovery, int power, double from, double to)
{
    const double a = within(recovery, from);
    const double b = within(recovery, to);
    const double means[] = {1, (a + b) / 2, (a * a + a * b + b * b) / 3};
    return (b - a) / (recovery->parameters[MAX] - recovery->parameters[MIN]) * means[power];
}

static void uniform_sample(const Recovery *recovery, bool by_length, Random *random,
                           double *times_ns, size_t count)
{
    const double min = recovery->parameters[MIN] * NS_PER_SECOND;
    const double max = recovery->parameters[MAX] * NS_PER_SECOND;
    if (!by_length)
        random_fill(random, min, max - min, times_ns, count);
    for (size_t i = 0; by_length && i < count; i++)
        times_ns[i] = sqrt(min * min + random_unit(random) * (max * max - min * min));
}

const Distribution UNIFORM = {
    .name = "uniform",
    .example = "uniform:max=10m",
    .keys = {{"min", true, 0, INFINITY}, {"max", true, 1e-9, INFINITY}},
    .support = SUPPORT_RANGE,
    .is_flat = true,
    .moment = uniform_moment,
    .sample_ns = uniform_sample,
};

static double log_width(const Recovery *recovery)
{
    return log(recovery->parameters[MAX] / recovery->parameters[MIN]);
}

static double loguniform_moment(const Recovery *recovery, int power, double from, double to)
{
    const double a = within(recovery, from);
    const double b = within(recovery, to);
    const double integrals[] = {log(b / a), b - a, (b - a) * (a + b) / 2};
    return integrals[power] / log_width(recovery);
}

static void loguniform_sample(const Recovery *recovery, bool by_length, Random *random,
                              double *times_ns, size_t count)
{
    if (by_length) { /* the density 1/t, times t */
        uniform_sample(recovery, false, random, times_ns, count);
        return;
    }
    const double width = log_width(recovery);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = recovery->parameters[MIN] * NS_PER_SECOND * exp(width * random_unit(random));
}

const Distribution LOGUNIFORM = {
    .name = "loguniform",
    .example = "loguniform:min=1s,max=1h",
    .keys = {{"min", true, 1e-9, INFINITY}, {"max", true, 1e-9, INFINITY}},
    .support = SUPPORT_RANGE,
    .moment = loguniform_moment,
    .sample_ns = loguniform_sample,
};

static double constant_moment(const Recovery *recovery, int power, double from, double to)
{
    const double time = recovery->parameters[TIME];
    return from < time && time <= to ? pow(time, power) : 0;
}

static void constant_sample(const Recovery *recovery, bool by_length, Random *random,
                            double *times_ns, size_t count)
{
    (void)by_length, (void)random;
    const double time_ns = recovery_whole_ns(recovery->parameters[TIME]);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = time_ns;
}

const Distribution CONSTANT = {
    .name = "constant",
    .example = "constant:time=90s",
    .keys = {{"time", true, 1e-9, INFINITY}},
    .support = SUPPORT_POINT,
    .moment = constant_moment,
    .sample_ns = constant_sample,
};

static double pareto_moment(const Recovery *recovery, int power, double from, double to)
{
    const double shape = recovery->parameters[PARETO_SHAPE];
    const double min = recovery->parameters[PARETO_MIN];
    /* The integral of x^(order - 1) over the interval, with x in units of the minimum. */
    const double order = power - shape;
    const double low = fmax(from, min);
    const double span = log1p((fmax(to, min) - low) / low);
    const double integral = order == 0 ? span : pow(low / min, order) * expm1(order * span) / order;
    return shape * pow(min, power) * integral;
}

static void pareto_sample(const Recovery *recovery, bool by_length, Random *random,
                          double *times_ns, size_t count)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    for (size_t i = 0; i < count; i++) {
        const double time = gsl_ran_pareto(&gsl, p[PARETO_SHAPE] - by_length, p[PARETO_MIN]);
        times_ns[i] = fmin(time, LONGEST_RECOVERY) * NS_PER_SECOND;
    }
}

static double pareto_tail_index(const Recovery *recovery)
{
    return recovery->parameters[PARETO_SHAPE];
}

const Distribution PARETO = {
    .name = "pareto",
    .example = "pareto:shape=2.5,min=30s",
    .keys = {{"shape", false, 0.05, 1e6}, {"min", true, 1e-9, INFINITY}},
    .moment = pareto_moment,
    .sample_ns = pareto_sample,
    .tail_index = pareto_tail_index,
};
