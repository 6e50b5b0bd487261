#include "sim/model/mixture.h"

#include <math.h>

void mixture_add(Mixture *mixture, double weight, const Recovery *recovery)
{
    if (weight <= 0)
        return;
    mixture->parts = g_renew(Part, mixture->parts, mixture->count + 1);
    mixture->parts[mixture->count++] = (Part){weight, *recovery};
}

Mixture mixture_as_met(const Part *parts, size_t count, const Calls *calls)
{
    Mixture met = {0};
    for (const Part *part = parts; part < parts + count; part++)
        mixture_add(&met, part->weight, &part->recovery);
    if (calls->availability == 0)
        return met;
    const double mean = mixture_excess(&met, 0);
    for (Part *part = met.parts; part < met.parts + met.count; part++) {
        part->weight *= recovery_partial_mean(&part->recovery, 0, INFINITY) / mean;
        part->recovery = remainder_for(&part->recovery, calls);
    }
    return met;
}

double mixture_tail_index(const Mixture *mixture)
{
    double index = HUGE_VAL;
    for (size_t i = 0; i < mixture->count; i++)
        index = fmin(index, recovery_tail_index(&mixture->parts[i].recovery));
    return index;
}

void mixture_free(Mixture *mixture)
{
    for (size_t i = 0; i < mixture->count; i++)
        remainder_free(&mixture->parts[i].recovery);
    g_free(mixture->parts);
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
