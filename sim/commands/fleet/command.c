#include "sim/commands/commands.h"

#include "sim/commands/fleet/options.h"
#include "sim/commands/fleet/report.h"
#include "sim/commands/study.h"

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

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Fleet *fleet = subject;
    if (!fleet_simulate(fleet, execution, error))
        return false;
    findings->title = fleet->study.model == MODEL_OUTAGE
                          ? "What happens when many clients retry?"
                          : "What happens when clients compete for one row?";
    findings->main = fleet_table(fleet);
    findings->overview = fleet_overview(fleet);
    fleet_words(fleet, findings);
    return true;
}

static void illustrate(const void *fleet, const Findings *findings, Report *report)
{
    fleet_lead_plot(fleet, report);
    findings_add_results(findings, report);
    fleet_other_plots(fleet, report);
}

bool command_fleet(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/fleet"};
    CommandLine line = {
        .usage = "fibsim fleet [OPTION]...",
        .summary = "Simulates many clients that retry against one service, and writes a report to\n"
                   "results/fleet. In the outage model the service comes back with limited\n"
                   "capacity; in the contention model clients compete to update one row.",
        .details =
            POLICY_HELP "\n" RECOVERY_HELP "\nExamples:\n"
                        "  fibsim fleet --policy grpc --policy fixed:base=5s --budget 0.1\n"
                        "  fibsim fleet --clients 50000 --capacity 2000 --cancel-on-timeout\n"
                        "  fibsim fleet --policy fibonacci:jitter=full --find-cap --max-load 80%\n"
                        "  fibsim fleet --model contention --clients 10,50,100",
    };
    FleetOptions options;
    fleet_options_add(&line, &options);
    bool ok = request_parse(&request, &line, WITH_EVERYTHING & ~(unsigned)WITH_TRIALS, argc, argv,
                            error) &&
              fleet_options_complete(&options, request.scenario_count, error) &&
              request_default_policies(
                  &request, options.model == MODEL_OUTAGE ? OUTAGE_POLICIES : CONTENTION_POLICIES,
                  error) &&
              request_default_recoveries(&request, OUTAGE_RECOVERIES, error);
    Fleet fleet = {.policies = request.policies,
                   .policy_count = request.policy_count,
                   .scenarios = request.scenarios,
                   .scenario_count = request.scenario_count,
                   .with_timelines = !request.csv};
    ok = ok && fleet_prepare(&fleet, &options, error) &&
         fleet_check(&fleet.study, options.find_cap, request.seed, request.force, error) &&
         study_conduct(&(Study){"fleet.csv", find, NULL, illustrate}, &fleet, &request, error);
    fleet_free(&fleet);
    request_free(&request);
    return ok;
}
