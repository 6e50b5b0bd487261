/* The best base, factor and cap of each family, for the objective that it is handed. */
#ifndef SIM_ADVICE_TUNING_H
#define SIM_ADVICE_TUNING_H

#include "sim/advice/objective.h"

/* From the simplest. */
enum { TUNED_FIXED, TUNED_LINEAR, TUNED_FIBONACCI, TUNED_EXPONENTIAL, TUNED_FAMILIES };
extern const fibretry_family TUNED_FAMILY[TUNED_FAMILIES];

/* A quick search is good enough for a curve. A family that is not allowed scores infinity. */
void tune_families(const Objective *objective, bool quick, Candidate tuned[TUNED_FAMILIES]);

#endif
