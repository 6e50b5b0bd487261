/* One policy on a mixture: exact if it can be, and sampled if not. */
#ifndef SIM_CLIENT_EVALUATE_H
#define SIM_CLIENT_EVALUATE_H

#include "sim/client/survival.h"
#include "sim/model/execution.h"

typedef struct {
    Toll toll; /* over the outages that it outlasts; NaN if sampling would take too long */
    double gave_up;
} Mark;

/* Sampling takes a fraction of a second, with fewer trials where they are long. */
bool scoring_mark(const fibretry_policy *policy, const Mixture *mixture, const Execution *execution,
                  Mark *mark, Error *error);

/* NaN for a policy that gives up, which no price makes comparable. */
double mark_objective(const Mark *mark, double price);

#endif
