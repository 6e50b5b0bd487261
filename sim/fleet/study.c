#include "sim/fleet/study.h"

static bool check_policy(const Policy *policy, FleetModel model, Error *error)
{
    if (policy->rule.budget != FIBRETRY_BUDGET_NONE || policy->rule.breaker_percent > 0)
        return fail_input(error,
                          "policy '%.80s' has a budget or a breaker, which needs steady requests; "
                          "try it with 'fibsim traffic', or give the whole fleet one --budget",
                          policy->spec);
    return model == MODEL_OUTAGE || policy->rule.timeout_ns >= LONGEST_CONTENTION_ATTEMPT_NS ||
           fail_input(error,
                      "policy '%.80s' could time out, which the contention model has no rule for; "
                      "give a timeout of 100ms or more",
                      policy->spec);
}

bool fleet_prepare(Fleet *fleet, const FleetOptions *options, Error *error)
{
    const bool is_outage = options->model == MODEL_OUTAGE;
    const size_t per_scenario = options->size_count * fleet->policy_count;
    const size_t count = per_scenario * (is_outage ? fleet->scenario_count : 1);
    FleetCase *cases = g_new0(FleetCase, count);
    fleet->study = (FleetStudy){options->model, options->service, options->runs, cases,
                                count,          options->max_load};
    fleet->searches = options->find_cap ? g_new0(CapSearch, count) : NULL;
    for (size_t c = 0; c < count; c++) {
        cases[c].policy = &fleet->policies[c % fleet->policy_count];
        cases[c].clients = options->sizes[c % per_scenario / fleet->policy_count];
        cases[c].scenario = is_outage ? &fleet->scenarios[c / per_scenario] : NULL;
        if (is_outage && fleet->with_timelines && c < MOST_POLICIES)
            cases[c].timeline = g_new(Timeline, 1);
        if (!check_policy(cases[c].policy, options->model, error))
            return false;
    }
    return true;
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
        g_free(fleet->study.cases[c].timeline);
        if (fleet->searches)
            policy_free(&fleet->searches[c].found);
    }
    g_free(fleet->study.cases);
    g_free(fleet->searches);
}
