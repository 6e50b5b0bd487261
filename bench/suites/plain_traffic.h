/* The simulator that anyone would write first: a baseline, and the tests' second opinion. */
#ifndef BENCH_SUITES_PLAIN_TRAFFIC_H
#define BENCH_SUITES_PLAIN_TRAFFIC_H

#include "sim/traffic/tally.h"

/* It draws the same numbers as traffic_simulate(), so only events that coincide can part them. */
TrafficOutcome plain_traffic(const Traffic *traffic, uint64_t seed, uint64_t run);

#endif
