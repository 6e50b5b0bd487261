/* A fleet whose service goes down, and comes back with limited capacity. */
#ifndef SIM_FLEET_OUTAGE_H
#define SIM_FLEET_OUTAGE_H

#include "sim/fleet/model.h"
#include "sim/fleet/timeline.h"
#include "sim/model/execution.h"
#include "sim/model/recovery.h"

/* The outage and the horizon must each be shorter: about 146 years. */
#define LONGEST_FLEET_TIME (LONGEST_NS / NS_PER_SECOND)

typedef struct {
    FleetRun run; /* its policy must not repeat a zero delay without end */
    const Service *service;
    uint64_t recovery_ns;
    Timeline *timeline;         /* NULL for none */
    const Execution *execution; /* for progress; NULL for none */
} Outage;

/* Fails when more than MOST_LIVE_CLIENTS are trying at once. */
bool outage_run(const Outage *outage, FleetOutcome *outcome, Error *error);

#endif
