/* Every policy on every fleet, with a search for caps if asked. */
#ifndef SIM_FLEET_STUDY_H
#define SIM_FLEET_STUDY_H

#include "sim/fleet/cap_search.h"

enum { MOST_FLEET_SIZES = 64 };

typedef struct {
    FleetModel model;
    Service service;
    double capacity; /* as --capacity gave it, or 0. Only the command line reads it */
    uint64_t runs;
    uint64_t sizes[MOST_FLEET_SIZES]; /* numbers of clients, ascending and distinct */
    size_t size_count;
    bool find_cap;
    double max_load; /* for find_cap; 0 for any */
} FleetOptions;

/*
 * Cases come in groups of policy_count, one for each scenario and number of clients. Case c has
 * policy c % policy_count or, after a search, what searches[c] found.
 */
typedef struct {
    const Policy *policies;
    size_t policy_count;
    const Scenario *scenarios;
    size_t scenario_count;
    bool with_timelines;

    /* Set by fleet_prepare. */
    FleetStudy study;
    CapSearch *searches; /* NULL unless caps are to be found */
} Fleet;

/* Lays out the cases, unless the model cannot run one of the policies. Free the fleet whatever the
 * result. */
bool fleet_prepare(Fleet *fleet, const FleetOptions *options, Error *error);
bool fleet_simulate(Fleet *fleet, const Execution *execution, Error *error);
void fleet_free(Fleet *fleet);

#endif
