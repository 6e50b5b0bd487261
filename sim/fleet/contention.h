/* The model of Marc Brooker's "Exponential Backoff and Jitter": each client updates a row once. */
#ifndef SIM_FLEET_CONTENTION_H
#define SIM_FLEET_CONTENTION_H

#include "sim/fleet/model.h"
#include "sim/model/execution.h"

/* An attempt is four messages of about 10 ms, so a timeout of this or more never comes. */
#define LONGEST_CONTENTION_ATTEMPT_NS (100 * FIBRETRY_MILLISECOND)

/* `execution` is for progress, and may be NULL. */
FleetOutcome contention_run(const FleetRun *run, const Execution *execution);

#endif
