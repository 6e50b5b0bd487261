/* One seeded run of steady traffic. */
#ifndef SIM_TRAFFIC_SIMULATION_H
#define SIM_TRAFFIC_SIMULATION_H

#include "sim/model/execution.h"
#include "sim/traffic/tally.h"

/*
 * The seed and `run` fix the outcome, and give every stack the same arrivals. `timeline` may be
 * NULL. Every layer must give up in the end. Fails once over MOST_UNDER_WAY are under way.
 */
bool traffic_simulate(const Traffic *traffic, uint64_t run, const Execution *execution,
                      TrafficTimeline *timeline, TrafficOutcome *outcome, Error *error);

#endif
