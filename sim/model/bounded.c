/* Distributions that start at a set time: uniform, log-uniform, constant and Pareto. */
#include "sim/model/distribution.h"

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

static double uniform_draw(const Recovery *recovery, bool by_length, Random *random)
{
    const double min = recovery->parameters[MIN] * NS_PER_SECOND;
    const double max = recovery->parameters[MAX] * NS_PER_SECOND;
    const double chance = random_unit(random);
    return by_length ? sqrt(min * min + chance * (max * max - min * min))
                     : min + chance * (max - min);
}

const Distribution UNIFORM = {
    .name = "uniform",
    .example = "uniform:max=10m",
    .keys = {{"min", true, 0, INFINITY}, {"max", true, 1e-9, INFINITY}},
    .support = SUPPORT_RANGE,
    .is_flat = true,
    .moment = uniform_moment,
    .draw_ns = uniform_draw,
};

static double loguniform_moment(const Recovery *recovery, int power, double from, double to)
{
    const double a = within(recovery, from);
    const double b = within(recovery, to);
    const double integrals[] = {log(b / a), b - a, (b - a) * (a + b) / 2};
    return integrals[power] / log(recovery->parameters[MAX] / recovery->parameters[MIN]);
}

static double loguniform_draw(const Recovery *recovery, bool by_length, Random *random)
{
    if (by_length) /* the density 1/t, times t */
        return uniform_draw(recovery, false, random);
    const double *p = recovery->parameters;
    return p[MIN] * NS_PER_SECOND * pow(p[MAX] / p[MIN], random_unit(random));
}

const Distribution LOGUNIFORM = {
    .name = "loguniform",
    .example = "loguniform:min=1s,max=1h",
    .keys = {{"min", true, 1e-9, INFINITY}, {"max", true, 1e-9, INFINITY}},
    .support = SUPPORT_RANGE,
    .moment = loguniform_moment,
    .draw_ns = loguniform_draw,
};

static double constant_moment(const Recovery *recovery, int power, double from, double to)
{
    const double time = recovery->parameters[TIME];
    return from < time && time <= to ? pow(time, power) : 0;
}

static double constant_draw(const Recovery *recovery, bool by_length, Random *random)
{
    (void)by_length, (void)random;
    return recovery_whole_ns(recovery->parameters[TIME]);
}

const Distribution CONSTANT = {
    .name = "constant",
    .example = "constant:time=90s",
    .keys = {{"time", true, 1e-9, INFINITY}},
    .support = SUPPORT_POINT,
    .moment = constant_moment,
    .draw_ns = constant_draw,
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

static double pareto_draw(const Recovery *recovery, bool by_length, Random *random)
{
    const double *p = recovery->parameters;
    return p[PARETO_MIN] * pow(random_unit(random), -1 / (p[PARETO_SHAPE] - by_length)) *
           NS_PER_SECOND;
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
    .draw_ns = pareto_draw,
    .tail_index = pareto_tail_index,
};
