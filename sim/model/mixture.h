/* Recoveries mixed by weight. Start from {0}. */
#ifndef SIM_MODEL_MIXTURE_H
#define SIM_MODEL_MIXTURE_H

#include "sim/model/calls.h"
#include "sim/model/recovery.h"

typedef struct {
    Part *parts;
    size_t count;
} Mixture;

/* A weight of 0 adds nothing. */
void mixture_add(Mixture *mixture, double weight, const Recovery *recovery);

/* The parts as remainder_for() gives them. Random moments fall more often in long ones. */
Mixture mixture_as_met(const Part *parts, size_t count, const Calls *calls);

void mixture_free(Mixture *mixture);

/* The heaviest of its parts' tails: see recovery_tail_index. */
double mixture_tail_index(const Mixture *mixture);

/* P(from < T <= to) */
double mixture_probability(const Mixture *mixture, double from, double to);

/* E[max(T - time, 0)], in seconds; at time 0, the mean. */
double mixture_excess(const Mixture *mixture, double time);

/*
 * The outages as these calls meet them, blips aside: `whole` itself, unless the calls have an
 * availability, and then it must have a mean.
 */
Recovery remainder_for(const Recovery *whole, const Calls *calls);
void remainder_free(Recovery *met);

#endif
