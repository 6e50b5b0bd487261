#include "sim/model/mixture.h"

#include "common/array.h"

#include <math.h>
#include <stdlib.h>

bool mixture_add(Mixture *mixture, double weight, const Recovery *recovery, Error *error)
{
    if (weight <= 0)
        return true;
    Part *parts =
        array_reserve(mixture->parts, &mixture->capacity, mixture->count + 1, sizeof *parts);
    if (!parts)
        return fail_memory(error);
    mixture->parts = parts;
    parts[mixture->count++] = (Part){weight, *recovery};
    return true;
}

void mixture_free(Mixture *mixture)
{
    free(mixture->parts);
    *mixture = (Mixture){0};
}

double mixture_probability(const Mixture *mixture, double from, double to)
{
    double sum = 0;
    for (const Part *part = mixture->parts; part < mixture->parts + mixture->count; part++)
        sum += part->weight * recovery_probability(&part->recovery, from, to);
    return sum;
}

double mixture_excess(const Mixture *mixture, double time)
{
    double sum = 0;
    for (const Part *part = mixture->parts; part < mixture->parts + mixture->count; part++)
        sum += part->weight * recovery_partial_mean(&part->recovery, time, INFINITY);
    return fmax(sum - time * mixture_probability(mixture, time, INFINITY), 0);
}
