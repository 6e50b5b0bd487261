#include "sim/fleet/study.h"

#include <stdlib.h>

bool fleet_prepare(Fleet *fleet, const FleetOptions *options, Error *error)
{
    const bool is_outage = options->model == MODEL_OUTAGE;
    const size_t per_scenario = options->size_count * fleet->policy_count;
    const size_t count = per_scenario * (is_outage ? fleet->scenario_count : 1);
    fleet->study = (FleetStudy){
        options->model,   options->service, options->runs, calloc(count, sizeof(FleetCase)), 0,
        options->max_load};
    fleet->searches = options->find_cap ? calloc(count, sizeof(CapSearch)) : NULL;
    bool ok = fleet->study.cases && (fleet->searches || !options->find_cap);
    for (size_t c = 0; ok && c < count; c++) {
        FleetCase *fleet_case = &fleet->study.cases[fleet->study.case_count++];
        fleet_case->policy = &fleet->policies[c % fleet->policy_count];
        fleet_case->clients = options->sizes[c % per_scenario / fleet->policy_count];
        fleet_case->scenario = is_outage ? &fleet->scenarios[c / per_scenario] : NULL;
        if (is_outage && fleet->with_timelines && c < MOST_POLICIES)
            ok = (fleet_case->timeline = malloc(sizeof(Timeline))) != NULL;
    }
    return ok || fail_memory(error);
}

static bool search_caps(Fleet *fleet, const Execution *execution, Error *error)
{
    for (size_t c = 0; c < fleet->study.case_count; c++) {
        FleetCase *fleet_case = &fleet->study.cases[c];
        const Execution part =
            execution_part(execution, fleet_case->policy->spec, c, fleet->study.case_count);
        if (!cap_search(&fleet->study, fleet_case, &part, &fleet->searches[c], error))
            return false;
        if (fleet->searches[c].found.spec)
            fleet_case->policy = &fleet->searches[c].found;
    }
    return true;
}

bool fleet_simulate(Fleet *fleet, const Execution *execution, Error *error)
{
    const size_t parts = fleet->searches ? 2 : 1;
    const Execution searching = execution_part(execution, "", 0, parts);
    const Execution running = execution_part(execution, "runs", parts - 1, parts);
    return (!fleet->searches || search_caps(fleet, &searching, error)) &&
           fleet_run(&fleet->study, 0, fleet->study.runs, &running, error);
}

void fleet_free(Fleet *fleet)
{
    for (size_t c = 0; c < fleet->study.case_count; c++) {
        free(fleet->study.cases[c].timeline);
        if (fleet->searches)
            policy_free(&fleet->searches[c].found);
    }
    free(fleet->study.cases);
    free(fleet->searches);
}

/* By lost clients first, since a collapsed service has the best lag. Then by lag, or by calls. */
static bool ranks_before(const FleetStudy *study, const FleetCase *a, const FleetCase *b)
{
    if (fleet_lost(a) != fleet_lost(b))
        return fleet_lost(a) < fleet_lost(b);
    const FleetMetric metric = study->model == MODEL_OUTAGE ? FLEET_LAG : FLEET_CALLS;
    return a->metrics[metric].mean < b->metrics[metric].mean;
}

void fleet_rank(const Fleet *fleet, size_t group, const FleetCase **order)
{
    const FleetCase *cases = &fleet->study.cases[group * fleet->policy_count];
    for (size_t p = 0; p < fleet->policy_count; p++) {
        size_t place = p;
        for (; place > 0 && ranks_before(&fleet->study, &cases[p], order[place - 1]); place--)
            order[place] = order[place - 1];
        order[place] = &cases[p];
    }
}

/* After a search, as safe as the search asked for. Otherwise safe in every run. */
static bool works(const Fleet *fleet, const FleetCase *fleet_case)
{
    return fleet->searches ? fleet->searches[fleet_case - fleet->study.cases].found.spec != NULL
                           : fleet_case->safe_runs == fleet->study.runs;
}

const FleetCase *fleet_winner(const Fleet *fleet, size_t group)
{
    const FleetCase *order[MOST_POLICIES];
    fleet_rank(fleet, group, order);
    for (size_t p = 0; p < fleet->policy_count; p++)
        if (works(fleet, order[p]))
            return order[p];
    return NULL;
}

size_t fleet_hardest_group(const Fleet *fleet)
{
    const FleetCase *cases = fleet->study.cases;
    const size_t size = fleet->policy_count;
    size_t hardest = 0;
    size_t fewest = SIZE_MAX;
    for (size_t group = 0; group < fleet->study.case_count / size; group++) {
        size_t working = 0;
        for (size_t p = 0; p < size; p++)
            working += works(fleet, &cases[group * size + p]);
        if (working < fewest ||
            (working == fewest && cases[group * size].clients > cases[hardest * size].clients)) {
            hardest = group;
            fewest = working;
        }
    }
    return hardest;
}
