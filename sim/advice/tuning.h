/* The best base, factor and cap of each family, for lag + price × retries. */
#ifndef SIM_ADVICE_TUNING_H
#define SIM_ADVICE_TUNING_H

#include "sim/client/survival.h"

enum { TUNED_FAMILIES = 4 };

/* From the simplest: fixed, linear, Fibonacci, exponential. */
extern const fibretry_family TUNED_FAMILY[TUNED_FAMILIES];

typedef struct {
    fibretry_policy policy;
    Toll toll;
    double objective;
} Candidate;

Candidate candidate_of(const fibretry_policy *policy, const Survival *survival, double price);

/* Fills `tuned` in the order of TUNED_FAMILY. A quick search is good enough for a curve. */
void tune_families(const Survival *survival, double price, bool quick,
                   Candidate tuned[TUNED_FAMILIES]);

#endif
