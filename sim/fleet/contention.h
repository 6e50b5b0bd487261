/* The model of Marc Brooker's "Exponential Backoff and Jitter": each client updates one row once.
 */
#ifndef SIM_FLEET_CONTENTION_H
#define SIM_FLEET_CONTENTION_H

#include "common/error.h"
#include "sim/fleet/model.h"
#include "sim/model/execution.h"

/* `execution` is for progress, and may be NULL. Fails only for want of memory. */
bool contention_run(const FleetRun *run, const Execution *execution, FleetOutcome *outcome,
                    Error *error);

#endif
