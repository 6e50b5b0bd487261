#include "sim/cli/commands.h"

#include "common/units.h"
#include "sim/cli/study.h"
#include "sim/report/run_report.h"

static const char *const DEFAULT_POLICIES[] = {"fibonacci", "fixed:base=10s",
                                               "exponential:factor=2", NULL};
static const char *const DEFAULT_RECOVERIES[] = {"uniform:max=1m",
                                                 "uniform:max=10m",
                                                 "uniform:max=1h",
                                                 "exponential:mean=5m",
                                                 "lognormal:median=2m,sigma=1",
                                                 "github-incidents",
                                                 NULL};

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Comparison *comparison = subject;
    if (!comparison_run(comparison, execution, error))
        return false;
    findings->title = "Which retry policy is the most efficient?";
    findings->main = run_summary_table(comparison);
    findings->overview = run_overview_table(comparison);
    run_verdict(comparison, &findings->verdict);
    return true;
}

static void illustrate(const void *subject, const Execution *execution, Report *report)
{
    const Comparison *comparison = subject;
    Table differences = run_differences_table(comparison);
    report_csv(report, "differences.csv", &differences);
    table_free(&differences);

    Text method = {0};
    text_format(&method,
                "A call fails at time 0, and the service recovers at a random time. Cost is the "
                "number of retries × the last delay, and lag is how long the client stays down "
                "after the service is back. Each policy met the same %s recovery times in each "
                "scenario. Retries and lag are exact where the cost is.",
                show_number((double)comparison->trials).text);
    report_paragraphs(report, text_string(&method));
    text_free(&method);
    report_heading(report, "Plots");
    run_plots(report, comparison, execution);
}

bool command_run(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/simulate"};
    CommandLine line = {
        .usage = "fibsim run [OPTION]...",
        .summary = "Compares retry policies for one client whose service recovers at a random\n"
                   "time, and writes a report to results/simulate. Left to itself, it compares\n"
                   "Fibonacci, fixed and exponential backoff on six kinds of outage.",
        .details =
            POLICY_HELP "\n" RECOVERY_HELP "\nExamples:\n"
                        "  fibsim run --policy fibonacci:jitter=full --policy fixed:base=30s\n"
                        "  fibsim run --recovery exponential:mean=5m --trials 1e7 --csv\n"
                        "  fibsim run --history incidents.csv",
    };
    Comparison comparison = {0};
    const bool ok =
        request_parse(&request, &line, WITH_EVERYTHING, argc, argv, error) &&
        request_default_policies(&request, DEFAULT_POLICIES, error) &&
        request_default_recoveries(&request, DEFAULT_RECOVERIES, error) &&
        request_comparison(&request, &comparison, error) &&
        study_conduct(&(Study){"summary.csv", find, illustrate}, &comparison, &request, error);
    comparison_free(&comparison);
    request_free(&request);
    return ok;
}
