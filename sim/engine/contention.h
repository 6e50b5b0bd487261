/* The model of Marc Brooker's "Exponential Backoff and Jitter": each client updates one row once.
 */
#ifndef SIM_ENGINE_CONTENTION_H
#define SIM_ENGINE_CONTENTION_H

#include "common/error.h"
#include "sim/engine/engine.h"
#include "sim/model/fleet.h"

/* `engine` is for progress, and may be NULL. Fails only for want of memory. */
bool contention_run(const FleetRun *run, const Engine *engine, FleetOutcome *outcome, Error *error);

#endif
