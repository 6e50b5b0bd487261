#include "sim/cli/commands.h"

#include "common/terminal.h"
#include "common/units.h"
#include "sim/cli/request.h"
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

static const char TITLE[] = "Which retry policy is the most efficient?";

static void write_page(Report *report, const Comparison *comparison, const Engine *engine,
                       const Table *overview, const Text *verdict)
{
    Table tables[] = {run_summary_table(comparison), run_differences_table(comparison)};
    report_csv(report, "summary.csv", &tables[0]);
    report_csv(report, "differences.csv", &tables[1]);
    table_free(&tables[0]);
    table_free(&tables[1]);

    Text method = {0};
    text_format(&method,
                "A call fails at time 0, and the service recovers at a random time. Cost is the "
                "number of retries × the last delay, and lag is how long the client stays down "
                "after the service is back. Each policy met the same %s recovery times in each "
                "scenario. Retries and lag are exact where the cost is.",
                show_number((double)comparison->trials).text);
    report_title(report, TITLE);
    report_verdict(report, text_string(verdict));
    report_heading(report, "Results");
    report_paragraphs(report, text_string(&method));
    report_table(report, overview);
    report_heading(report, "Plots");
    run_plots(report, comparison, engine);
    text_free(&method);
}

static bool run_to_report(const Request *request, Comparison *comparison, Error *error)
{
    const Engine engine = request_engine(request);
    const Engine sampling = engine_part(&engine, "", 0, 2);
    const Engine plotting = engine_part(&engine, "plots", 1, 2);
    Report report;
    bool ok = report_open(&report, request->out, "summary.csv", error) &&
              comparison_run(comparison, &sampling, error);
    if (ok) {
        Table overview = run_overview_table(comparison);
        Text verdict = {0};
        run_verdict(comparison, &verdict);
        write_page(&report, comparison, &plotting, &overview, &verdict);
        ok = report_publish(&report, text_string(&request->command), error);
        terminal_heading(TITLE);
        terminal_table(&overview);
        terminal_paragraphs(text_string(&verdict));
        if (ok)
            report_announce(&report);
        table_free(&overview);
        text_free(&verdict);
    }
    report_close(&report);
    return ok;
}

static bool run_to_csv(const Request *request, Comparison *comparison, Error *error)
{
    const Engine engine = request_engine(request);
    if (!comparison_run(comparison, &engine, error))
        return false;
    Table summary = run_summary_table(comparison);
    terminal_csv(&summary);
    table_free(&summary);
    return true;
}

bool command_run(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/simulate"};
    Comparison comparison = {.trials = 1000000};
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
        .options = {{"trials", "N", "for each policy and recovery (1e6)", option_count,
                     &comparison.trials, 1, 1e12}},
        .option_count = 1,
    };
    bool ok = request_parse(&request, &line,
                            WITH_POLICIES | WITH_RECOVERIES | WITH_SAMPLING | WITH_REPORT, argc,
                            argv, error) &&
              request_default_policies(&request, DEFAULT_POLICIES, error) &&
              request_default_recoveries(&request, DEFAULT_RECOVERIES, error);
    comparison.policies = request.policies;
    comparison.policy_count = request.policy_count;
    comparison.scenarios = request.scenarios;
    comparison.scenario_count = request.scenario_count;
    ok = ok && comparison_check(&comparison, request.force, error) &&
         (request.csv ? run_to_csv : run_to_report)(&request, &comparison, error);
    comparison_free(&comparison);
    request_free(&request);
    return ok;
}
