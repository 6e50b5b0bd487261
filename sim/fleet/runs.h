/* Runs of a fleet model for several cases, spread over threads and averaged. */
#ifndef SIM_FLEET_RUNS_H
#define SIM_FLEET_RUNS_H

#include "common/moments.h"
#include "sim/fleet/model.h"
#include "sim/model/policy.h"
#include "sim/model/scenario.h"

typedef struct {
    const Policy *policy;
    uint64_t clients;
    const Scenario *scenario; /* NULL in the contention model */
    Timeline *timeline;       /* filled from the first run, unless it is NULL */

    Moments metrics[FLEET_METRIC_COUNT]; /* over the runs in which each is defined */
    uint64_t safe_runs;                  /* 99% came back, and there was no collapse */
} FleetCase;

typedef struct {
    FleetModel model;
    Service service;
    uint64_t runs;
    FleetCase *cases;
    size_t case_count;
    double max_load; /* that a search for a cap allows in any run, over capacity; 0 for any */
} FleetStudy;

/* limits.c: refuses what could never end, or would pass a limit. Force lifts that on work. */
bool fleet_check(const FleetStudy *study, bool find_cap, uint64_t seed, bool force, Error *error);

/* Adds these runs to every case. Run n has the same outage and arrivals in each. */
bool fleet_run(FleetStudy *study, uint64_t first_run, uint64_t runs, const Execution *execution,
               Error *error);

/* The outage of one run, in seconds. */
double fleet_recovery_time(const FleetCase *fleet_case, uint64_t seed, uint64_t run);

/* NaN throughout if the metric was undefined in any run. */
Estimate fleet_estimate(const FleetStudy *study, const FleetCase *fleet_case, FleetMetric metric);

/* Why the runs cannot support an interval, in words; NULL if they can. */
const char *fleet_why_no_interval(const FleetStudy *study, const FleetCase *fleet_case,
                                  FleetMetric metric);

/* The share of the first clients that gave up or were still trying at the end. */
double fleet_lost(const FleetCase *fleet_case);

#endif
