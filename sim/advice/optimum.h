/*
 * The schedule with the least objective, or where attempts fail at random the best found. This is
 * the optimal inspection problem of Barlow, Hunter and Proschan (1963).
 */
#ifndef SIM_ADVICE_OPTIMUM_H
#define SIM_ADVICE_OPTIMUM_H

#include "sim/advice/objective.h"

/* A spec of this many delays still fits one argument of a command. */
enum { LONGEST_OPTIMUM = 10000 };

typedef struct {
    fibretry_policy policy; /* a list, as short as it can be */
    int64_t *storage;

    /* What a list of unlimited length would save, in seconds. 0 unless this one was cut short. */
    double shortfall;
} Optimum;

/* The price is above zero. Free its `storage`. */
Optimum optimum_find(const Objective *given);

/* Polishes a tuned policy as a list, and takes that if it is better, as it may be with blips. */
void optimum_challenge(Optimum *optimum, const fibretry_policy *rival, const Objective *given);

/* Its means and objective alone, as if the list could be of any length. */
Candidate optimum_score(const Objective *objective);

#endif
