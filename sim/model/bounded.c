/* Distributions that start at a set time: uniform, log-uniform, constant and Pareto. */
#include "sim/model/distribution.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { MIN = 0, MAX = 1, TIME = 0, PARETO_SHAPE = 0, PARETO_MIN = 1 };

static double within(const Recovery *recovery, double time)
{
    return fmin(fmax(time, recovery->parameters[MIN]), recovery->parameters[MAX]);
}

static double uniform_probability(const Recovery *recovery, double from, double to)
{
    const double *p = recovery->parameters;
    return (within(recovery, to) - within(recovery, from)) / (p[MAX] - p[MIN]);
}

static double uniform_partial_mean(const Recovery *recovery, double from, double to)
{
    const double middle = (within(recovery, from) + within(recovery, to)) / 2;
    return uniform_probability(recovery, from, to) * middle;
}

static void uniform_sample(const Recovery *recovery, Random *random, double *times_ns, size_t count)
{
    const double low = recovery->parameters[MIN] * NS_PER_SECOND;
    const double width = recovery->parameters[MAX] * NS_PER_SECOND - low;
    random_fill(random, low, width, times_ns, count);
}

static double uniform_tail_square(const Recovery *recovery, double time)
{
    const double from = within(recovery, time);
    const double to = recovery->parameters[MAX];
    return uniform_probability(recovery, from, to) * (from * from + from * to + to * to) / 3;
}

static double uniform_by_length(const Recovery *recovery, Random *random)
{
    const double *p = recovery->parameters;
    return sqrt(p[MIN] * p[MIN] + random_unit(random) * (p[MAX] * p[MAX] - p[MIN] * p[MIN]));
}

const Distribution UNIFORM = {
    .name = "uniform",
    .example = "uniform:max=10m",
    .keys = {{"min", true, 0, INFINITY}, {"max", true, 1e-9, INFINITY}},
    .support = SUPPORT_RANGE,
    .is_flat = true,
    .probability = uniform_probability,
    .partial_mean = uniform_partial_mean,
    .sample_ns = uniform_sample,
    .tail_square = uniform_tail_square,
    .sample_by_length = uniform_by_length,
};

static double log_width(const Recovery *recovery)
{
    return log(recovery->parameters[MAX] / recovery->parameters[MIN]);
}

static double loguniform_probability(const Recovery *recovery, double from, double to)
{
    return log(within(recovery, to) / within(recovery, from)) / log_width(recovery);
}

static double loguniform_partial_mean(const Recovery *recovery, double from, double to)
{
    return (within(recovery, to) - within(recovery, from)) / log_width(recovery);
}

static void loguniform_sample(const Recovery *recovery, Random *random, double *times_ns,
                              size_t count)
{
    const double width = log_width(recovery);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = recovery->parameters[MIN] * NS_PER_SECOND * exp(width * random_unit(random));
}

static double loguniform_tail_square(const Recovery *recovery, double time)
{
    return loguniform_partial_mean(recovery, time, INFINITY) *
           (within(recovery, time) + recovery->parameters[MAX]) / 2;
}

static double loguniform_by_length(const Recovery *recovery, Random *random)
{
    const double *p = recovery->parameters;
    return p[MIN] + random_unit(random) * (p[MAX] - p[MIN]);
}

const Distribution LOGUNIFORM = {
    .name = "loguniform",
    .example = "loguniform:min=1s,max=1h",
    .keys = {{"min", true, 1e-9, INFINITY}, {"max", true, 1e-9, INFINITY}},
    .support = SUPPORT_RANGE,
    .probability = loguniform_probability,
    .partial_mean = loguniform_partial_mean,
    .sample_ns = loguniform_sample,
    .tail_square = loguniform_tail_square,
    .sample_by_length = loguniform_by_length,
};

static double constant_probability(const Recovery *recovery, double from, double to)
{
    return from < recovery->parameters[TIME] && recovery->parameters[TIME] <= to;
}

static double constant_partial_mean(const Recovery *recovery, double from, double to)
{
    return constant_probability(recovery, from, to) * recovery->parameters[TIME];
}

static void constant_sample(const Recovery *recovery, Random *random, double *times_ns,
                            size_t count)
{
    (void)random;
    const double time_ns = recovery_whole_ns(recovery->parameters[TIME]);
    for (size_t i = 0; i < count; i++)
        times_ns[i] = time_ns;
}

static double constant_tail_square(const Recovery *recovery, double time)
{
    return constant_partial_mean(recovery, time, INFINITY) * recovery->parameters[TIME];
}

static double constant_by_length(const Recovery *recovery, Random *random)
{
    (void)random;
    return recovery->parameters[TIME];
}

const Distribution CONSTANT = {
    .name = "constant",
    .example = "constant:time=90s",
    .keys = {{"time", true, 1e-9, INFINITY}},
    .support = SUPPORT_POINT,
    .probability = constant_probability,
    .partial_mean = constant_partial_mean,
    .sample_ns = constant_sample,
    .tail_square = constant_tail_square,
    .sample_by_length = constant_by_length,
};

/* The integral of x^(power - 1) over the interval, with x in units of the minimum. */
static double power_integral(const Recovery *recovery, double power, double from, double to)
{
    const double min = recovery->parameters[PARETO_MIN];
    const double low = fmax(from, min);
    const double span = log1p((fmax(to, min) - low) / low);
    return power == 0 ? span : pow(low / min, power) * expm1(power * span) / power;
}

static double pareto_probability(const Recovery *recovery, double from, double to)
{
    const double shape = recovery->parameters[PARETO_SHAPE];
    return shape * power_integral(recovery, -shape, from, to);
}

static double pareto_partial_mean(const Recovery *recovery, double from, double to)
{
    const double *p = recovery->parameters;
    return p[PARETO_SHAPE] * p[PARETO_MIN] *
           power_integral(recovery, 1 - p[PARETO_SHAPE], from, to);
}

static void pareto_sample(const Recovery *recovery, Random *random, double *times_ns, size_t count)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    for (size_t i = 0; i < count; i++) {
        const double time = gsl_ran_pareto(&gsl, p[PARETO_SHAPE], p[PARETO_MIN]);
        times_ns[i] = fmin(time, LONGEST_RECOVERY) * NS_PER_SECOND;
    }
}

static double pareto_tail_index(const Recovery *recovery)
{
    return recovery->parameters[PARETO_SHAPE];
}

static double pareto_tail_square(const Recovery *recovery, double time)
{
    const double *p = recovery->parameters;
    return p[PARETO_SHAPE] * p[PARETO_MIN] * p[PARETO_MIN] *
           power_integral(recovery, 2 - p[PARETO_SHAPE], time, INFINITY);
}

static double pareto_by_length(const Recovery *recovery, Random *random)
{
    const gsl_rng gsl = random_for_gsl(random);
    const double *p = recovery->parameters;
    return fmin(gsl_ran_pareto(&gsl, p[PARETO_SHAPE] - 1, p[PARETO_MIN]), LONGEST_RECOVERY);
}

const Distribution PARETO = {
    .name = "pareto",
    .example = "pareto:shape=2.5,min=30s",
    .keys = {{"shape", false, 0.05, 1e6}, {"min", true, 1e-9, INFINITY}},
    .probability = pareto_probability,
    .partial_mean = pareto_partial_mean,
    .sample_ns = pareto_sample,
    .tail_square = pareto_tail_square,
    .sample_by_length = pareto_by_length,
    .tail_index = pareto_tail_index,
};
