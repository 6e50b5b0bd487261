/* Recoveries mixed by weight. Start from {0}. */
#ifndef SIM_MODEL_MIXTURE_H
#define SIM_MODEL_MIXTURE_H

#include "sim/model/recovery.h"

typedef struct {
    Part *parts;
    size_t count, capacity;
} Mixture;

bool mixture_add(Mixture *mixture, double weight, const Recovery *recovery, Error *error);
void mixture_free(Mixture *mixture);

/* P(from < T <= to) */
double mixture_probability(const Mixture *mixture, double from, double to);

/* E[max(T - time, 0)], in seconds; at time 0, the mean. */
double mixture_excess(const Mixture *mixture, double time);

#endif
