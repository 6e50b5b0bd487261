/* Every policy on every fleet, over seeded runs, with a search for caps if asked. */
#ifndef SIM_FLEET_STUDY_H
#define SIM_FLEET_STUDY_H

#include "common/moments.h"
#include "sim/fleet/model.h"
#include "sim/model/policy.h"
#include "sim/model/recovery.h"

enum { MOST_FLEET_SIZES = 64 };

/* With fewer, even no failure at all is weak evidence that under 5% of runs would fail. */
enum { RUNS_FOR_A_CAP = 60 };

typedef struct {
    const Policy *policy; /* `capped` if a search found one, and otherwise `asked` */
    uint64_t clients;
    const Scenario *scenario; /* NULL in the contention model */
    Timeline *timeline;       /* filled from the first run, unless it is NULL */
    const Policy *asked;
    Policy capped; /* the same with its smallest safe cap; its spec is NULL if there is none */

    Moments metrics[FLEET_METRIC_COUNT]; /* over the runs in which each is defined */
    uint64_t safe_runs;                  /* 99% came back, and there was no collapse */
} FleetCase;

typedef struct {
    FleetModel model;
    Service service;
    uint64_t runs;
    const Policy *policies;
    const Scenario *scenarios;
    uint64_t sizes[MOST_FLEET_SIZES]; /* numbers of clients, ascending and distinct */
    size_t policy_count, scenario_count, size_count;
    bool with_timelines, find_cap;
    double max_load; /* that a search for a cap allows in any run, over capacity; 0 for any */

    /* Set by fleet_prepare: a group of policy_count for each scenario and number of clients. */
    FleetCase *cases;
    size_t case_count;
} Fleet;

/* Free the fleet afterwards. */
void fleet_prepare(Fleet *fleet);
void fleet_free(Fleet *fleet);

/* limits.c: refuses what the model cannot run, or what passes a limit. Force lifts that on work. */
bool fleet_check(const Fleet *fleet, uint64_t seed, bool force, Error *error);

bool fleet_simulate(Fleet *fleet, const Execution *execution, Error *error);

/* Adds these runs to every case. Run n has the same outage and arrivals in each. */
bool fleet_run(Fleet *fleet, uint64_t first_run, uint64_t runs, const Execution *execution,
               Error *error);

/*
 * cap_search.c: sets `capped`, to about 3%. Safe means that in at least 95% of the runs, 99% of the
 * first clients come back and the service does not collapse, and that no run passes max_load.
 */
bool cap_search(const Fleet *fleet, FleetCase *fleet_case, const Execution *execution,
                Error *error);

/* How long the outage of one run lasts. */
double fleet_outage_ns(const FleetCase *fleet_case, uint64_t seed, uint64_t run);

/* NaN throughout if the metric was undefined in any run. */
Estimate fleet_estimate(const Fleet *fleet, const FleetCase *fleet_case, FleetMetric metric);

/* Why the runs cannot support an interval, in words; NULL if they can. */
const char *fleet_why_no_interval(const Fleet *fleet, const FleetCase *fleet_case,
                                  FleetMetric metric);

/* The share of the first clients that gave up or were still trying at the end. */
double fleet_lost(const FleetCase *fleet_case);

#endif
