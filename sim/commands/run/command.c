#include "sim/commands/commands.h"

#include "sim/commands/run/report.h"
#include "sim/commands/study.h"

static const char *const DEFAULT_POLICIES[DEFAULT_POLICY_COUNT + 1] = {
    "fibonacci", "fixed:base=10s", "exponential:factor=2", NULL};
static const char *const DEFAULT_RECOVERIES[] = {"uniform:max=1m",
                                                 "uniform:max=10m",
                                                 "uniform:max=1h",
                                                 "exponential:mean=5m",
                                                 "lognormal:median=2m,sigma=1",
                                                 "github-incidents",
                                                 NULL};

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Run *run = subject;
    comparison_run(&run->comparison, execution);
    if (run->families && !families_compare(run->families, execution, error))
        return false;
    findings->title = run->has_own_policies ? "How do these retry policies compare?"
                                            : "Are Fibonacci numbers the best retry intervals?";
    findings->main = run_summary_table(&run->comparison);
    findings->overview = run_overview_table(&run->comparison);
    run_words(run, findings);
    return true;
}

static bool trace(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Run *run = subject;
    (void)findings, (void)error;
    run->curves = curves_trace(&run->comparison, execution);
    for (size_t p = 0; run->families && p < run->comparison.policy_count; p++)
        sweep_range(&run->by_range[p], &run->comparison.policies[p].rule);
    return true;
}

bool command_run(int argc, char **argv, Error *error)
{
    g_auto(Request) request = {.out = "results/simulate"};
    CommandLine line = {
        .usage = "fibsim run [OPTION]...",
        .summary = "Compares retry policies for one client whose service recovers at a random\n"
                   "time, and writes a report to results/simulate. Left to itself, it compares\n"
                   "Fibonacci, fixed and exponential backoff on six kinds of outage, and\n"
                   "shows when growing intervals pay.",
        .details =
            POLICY_HELP "\n" RECOVERY_HELP "\nExamples:\n"
                        "  fibsim run --policy fibonacci:jitter=full --policy fixed:base=30s\n"
                        "  fibsim run --recovery exponential:mean=5m --trials 1e7 --csv\n"
                        "  fibsim run --history incidents.csv",
    };
    bool ok = request_parse(&request, &line, WITH_EVERYTHING | WITH_CALLS, argc, argv, error);
    Families families;
    const bool is_default =
        request.policy_count == 0 && request.scenario_count == 0 && calls_are_ideal(&request.calls);
    Run run = {.has_own_policies = request.policy_count > 0,
               .families = is_default && !request.csv ? &families : NULL};
    ok = ok && request_default_policies(&request, DEFAULT_POLICIES, error) &&
         request_default_recoveries(&request, DEFAULT_RECOVERIES, error) &&
         request_comparison(&request, &run.comparison, error) &&
         study_conduct(&(Study){"summary.csv", find, trace, run_illustrate}, &run, &request, error);
    comparison_free(&run.comparison);
    g_free(run.curves);
    return ok;
}
