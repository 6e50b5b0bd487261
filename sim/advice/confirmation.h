/* Advice for a fleet, tried in the fleet simulator at full size. */
#ifndef SIM_ADVICE_CONFIRMATION_H
#define SIM_ADVICE_CONFIRMATION_H

#include "sim/advice/problem.h"
#include "sim/fleet/study.h"

typedef struct {
    Policy policies[MOST_POLICIES]; /* borrowed: the recommendation, then the user's own */
    size_t count;
    Scenario outage;
    Fleet fleet; /* free it whatever the result */
} Confirmation;

/* Set `policies` and `count` first. Unless forced, refuses more than about an hour's work. */
bool confirmation_run(Confirmation *confirmation, const Question *question, const Mixture *outages,
                      bool force, const Execution *execution, Error *error);

#endif
