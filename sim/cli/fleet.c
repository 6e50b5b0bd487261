#include "sim/cli/commands.h"

#include "sim/cli/fleet_options.h"
#include "sim/cli/study.h"
#include "sim/report/fleet_report.h"

#include <stdlib.h>

static const char *const OUTAGE_POLICIES[] = {"fixed:base=5s",
                                              "fixed:base=5s,jitter=full",
                                              "fibonacci:cap=1m",
                                              "fibonacci:cap=1m,jitter=full",
                                              "exponential:cap=1m",
                                              "exponential:cap=1m,jitter=full",
                                              NULL};
static const char *const OUTAGE_RECOVERIES[] = {"uniform:min=1m,max=3m", NULL};

/* The AWS article's five, and the two that it left out. */
static const char *const CONTENTION_POLICIES[] = {"fixed:base=0",
                                                  "exponential:base=10ms,cap=2s",
                                                  "exponential:base=10ms,cap=2s,jitter=equal",
                                                  "exponential:base=10ms,cap=2s,jitter=full",
                                                  "exponential:base=5ms,cap=2s,jitter=decorrelated",
                                                  "fibonacci:base=10ms,cap=2s",
                                                  "fibonacci:base=10ms,cap=2s,jitter=full",
                                                  NULL};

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

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Fleet *fleet = subject;
    const size_t parts = fleet->searches ? 2 : 1;
    const Execution searching = execution_part(execution, "", 0, parts);
    const Execution running = execution_part(execution, "runs", parts - 1, parts);
    if ((fleet->searches && !search_caps(fleet, &searching, error)) ||
        !fleet_run(&fleet->study, 0, fleet->study.runs, &running, error))
        return false;
    findings->title = fleet->study.model == MODEL_OUTAGE
                          ? "What happens when many clients retry?"
                          : "Which policy copes best with contention?";
    findings->main = fleet_table(fleet);
    findings->overview = fleet_overview(fleet);
    fleet_verdict(fleet, &findings->verdict);
    fleet_warnings(fleet, &findings->warnings);
    return true;
}

static void illustrate(const void *fleet, const Execution *execution, Report *report)
{
    (void)execution;
    fleet_plots(fleet, report);
}

static bool lay_out(Fleet *fleet, const Request *request, const FleetOptions *options, Error *error)
{
    const bool is_outage = options->model == MODEL_OUTAGE;
    const size_t per_scenario = options->size_count * request->policy_count;
    const size_t count = per_scenario * (is_outage ? request->scenario_count : 1);
    *fleet = (Fleet){.study = {options->model, options->service, options->runs,
                               calloc(count, sizeof(FleetCase)), 0},
                     .policies = request->policies,
                     .policy_count = request->policy_count,
                     .searches = options->find_cap ? calloc(count, sizeof(CapSearch)) : NULL};
    bool ok = fleet->study.cases && (fleet->searches || !options->find_cap);
    for (size_t c = 0; ok && c < count; c++) {
        FleetCase *fleet_case = &fleet->study.cases[fleet->study.case_count++];
        fleet_case->policy = &request->policies[c % request->policy_count];
        fleet_case->clients = options->sizes[c % per_scenario / request->policy_count];
        fleet_case->scenario = is_outage ? &request->scenarios[c / per_scenario] : NULL;
        if (is_outage && !request->csv && c < MOST_POLICIES)
            ok = (fleet_case->timeline = malloc(sizeof(Timeline))) != NULL;
    }
    return ok || fail_memory(error);
}

static void free_fleet(Fleet *fleet)
{
    for (size_t c = 0; c < fleet->study.case_count; c++) {
        free(fleet->study.cases[c].timeline);
        if (fleet->searches)
            policy_free(&fleet->searches[c].found);
    }
    free(fleet->study.cases);
    free(fleet->searches);
}

bool command_fleet(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/fleet"};
    CommandLine line = {
        .usage = "fibsim fleet [OPTION]...",
        .summary = "Simulates many clients that retry against one service, and writes a report to\n"
                   "results/fleet. In the outage model the service comes back with limited\n"
                   "capacity; in the contention model clients compete to update one row.",
        .details = POLICY_HELP "\n" RECOVERY_HELP "\nExamples:\n"
                               "  fibsim fleet --policy grpc --policy fixed:base=5s --budget 0.1\n"
                               "  fibsim fleet --policy fibonacci:jitter=full --find-cap\n"
                               "  fibsim fleet --model contention --clients 10,50,100",
    };
    FleetOptions options;
    fleet_options_add(&line, &options);
    Fleet fleet = {0};
    const bool ok = request_parse(&request, &line, WITH_EVERYTHING & ~(unsigned)WITH_TRIALS, argc,
                                  argv, error) &&
                    fleet_options_complete(&options, request.scenario_count, error) &&
                    request_default_policies(&request,
                                             options.model == MODEL_OUTAGE ? OUTAGE_POLICIES
                                                                           : CONTENTION_POLICIES,
                                             error) &&
                    request_default_recoveries(&request, OUTAGE_RECOVERIES, error) &&
                    lay_out(&fleet, &request, &options, error) &&
                    fleet_check(&fleet.study, request.seed, request.force, error) &&
                    study_conduct(&(Study){"fleet.csv", find, illustrate}, &fleet, &request, error);
    free_fleet(&fleet);
    request_free(&request);
    return ok;
}
