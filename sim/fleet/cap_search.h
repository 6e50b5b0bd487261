/* The smallest cap at which a policy is safe for a fleet. */
#ifndef SIM_FLEET_CAP_SEARCH_H
#define SIM_FLEET_CAP_SEARCH_H

#include "sim/fleet/runs.h"

/* With fewer, even no failure at all is weak evidence that under 5% of runs would fail. */
enum { RUNS_FOR_A_CAP = 60 };

typedef struct {
    const Policy *asked;
    Policy found; /* the same with that cap; its spec is NULL if there is none */
} CapSearch;

/*
 * Safe means that in at least 95% of the study's runs, 99% of the first clients come back and the
 * service does not collapse, and that no run passes the study's max_load. The cap is found to
 * about 3%. Free `search->found` afterwards.
 */
bool cap_search(const FleetStudy *study, const FleetCase *fleet_case, const Execution *execution,
                CapSearch *search, Error *error);

#endif
