/*
 * What is assumed where the user has not said. A distribution that they state is taken at its word.
 * A history or a built-in fit is not the whole story: it does not say who calls, and status pages
 * leave out the blips of a few seconds that are most real failures.
 */
#ifndef SIM_ADVICE_ASSUMPTIONS_H
#define SIM_ADVICE_ASSUMPTIONS_H

#include "sim/advice/outages.h"
#include "sim/advice/problem.h"

enum { BLIPS_AN_OUTAGE = 9 }; /* for a held connection; requests get a failure rate */

typedef struct {
    bool outages; /* set by whoever supplies the default ones */
    bool caller, availability, blips;
    bool time_limits; /* from the user's own policy */
} Assumed;

/* Completes the question and the outages. `own` may be NULL. Refuses options that conflict. */
bool assumptions_make(Assumed *assumed, Question *question, Outages *outages,
                      const fibretry_policy *own, Error *error);

#endif
