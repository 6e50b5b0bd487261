/* fibbench: times the Fibonacci algorithms, and reports on them. */
#include "bench/baseline.h"
#include "bench/machine.h"
#include "bench/report/page.h"
#include "bench/run.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/report/console.h"
#include "common/report/quote.h"

#include <string.h>

typedef struct {
    const char *out;
    const char *baseline;
    bool csv, fail_on_slower;
    GString *command;
} Request;

static bool option_suite(const Option *option, const char *value, Error *error)
{
    return suites_choose(option->target, value, error);
}

static bool read_request(Request *request, Results *results, int argc, char **argv, Error *error)
{
    g_autoptr(GString) details = g_string_new("Suites:\n");
    suites_describe(details);
    g_string_append(details, "\nExamples:\n"
                             "  fibbench --quick\n"
                             "  fibbench --suite big --csv > before.csv\n"
                             "  fibbench --suite big --baseline before.csv --fail-on-slower");
    CommandLine line = {
        .usage = "fibbench [OPTION]...",
        .summary =
            "Times the ways of computing Fibonacci numbers, in about 90 seconds. Writes CSV\n"
            "tables, plots and report.html.",
        .details = details->str,
    };
    const Option options[] = {
        {"out", "DIR", "the report's folder (default results/bench)", option_text, &request->out, 0,
         0},
        {"quick", NULL, "take a few seconds: fewer samples, no slow cases", option_flag,
         &results->quick, 0, 0},
        {"suite", "NAME", "run this suite only; may be repeated", option_suite, &results->suites, 0,
         0},
        {"baseline", "OLD.csv", "say what is faster or slower than in this timings.csv",
         option_text, &request->baseline, 0, 0},
        {"fail-on-slower", NULL, "exit 1 if anything is clearly slower than the baseline",
         option_flag, &request->fail_on_slower, 0, 0},
        {"csv", NULL, "print timings.csv and write no files", option_flag, &request->csv, 0, 0},
    };
    options_add(&line, options, COUNT_OF(options));
    quote_command(request->command, "fibbench", argc, argv);
    const bool ok = options_parse(&line, argc, argv, error);
    results->suites_named = results->suites.count > 0;
    if (!results->suites_named)
        results->suites = suites_default();
    if (ok && request->fail_on_slower && !request->baseline)
        return fail_input(error,
                          "--fail-on-slower has nothing to compare with; add --baseline OLD.csv");
    return ok;
}

static bool read_baseline(const char *path, Results *results, Error *error)
{
    if (!baseline_read(path, &results->baseline, error))
        return false;
    for (size_t row = 0; row < results->baseline.count; row++)
        for (size_t i = 0; i < results->suites.count; i++)
            if (strcmp(results->baseline.rows[row].suite, results->suites.items[i]->name) == 0)
                return true;
    return fail_input(error,
                      "baseline '%.200s' has no suite in common with this run; it starts with "
                      "'%s', so check --suite",
                      path, results->baseline.rows[0].suite);
}

static bool run_suites(Results *results, Error *error)
{
    results->machine = machine_record();
    for (size_t i = 0; i < results->suites.count; i++)
        if (!run_suite(results->suites.items[i], results->quick, &results->timings, error))
            return false;
    results_analyse(results);
    return true;
}

static bool count_work(Results *results, Error *error)
{
    for (size_t i = 0; i < results->suites.count; i++)
        if (results->suites.items[i] == &word_suite || results->suites.items[i] == &big_suite)
            return work_count_all(results->quick, &results->works, error);
    return true;
}

static void run_to_csv(Results *results, Error *error)
{
    if (!run_suites(results, error))
        return;
    g_auto(Table) table = page_timings_table(results);
    console_csv(&table);
}

static void run_to_report(const Request *request, Results *results, Error *error)
{
    Output output = {.verdict = g_string_new(""), .notes = g_string_new("")};
    if (report_open(&output.report, request->out, TIMINGS_FILE, error) &&
        run_suites(results, error) && count_work(results, error)) {
        page_present(results, &output);
        if (report_publish(&output.report, request->command->str, error))
            output_print(&output);
    }
    output_close(&output);
}

int main(int argc, char **argv)
{
    console_start("fibbench");
    Error error = {0};
    Request request = {.out = "results/bench", .command = g_string_new("")};
    Results results = {0};
    if (read_request(&request, &results, argc, argv, &error) &&
        (!request.baseline || read_baseline(request.baseline, &results, &error))) {
        if (request.csv)
            run_to_csv(&results, &error);
        else
            run_to_report(&request, &results, &error);
    }
    const size_t slower = results.change_counts[CHANGE_SLOWER];
    if (request.fail_on_slower && slower > 0 && error.kind == ERROR_NONE)
        error_set(&error, ERROR_SYSTEM,
                  "%zu %s slower than in baseline '%.200s'; see column change of " TIMINGS_FILE,
                  slower, slower == 1 ? "case is" : "cases are", request.baseline);
    results_free(&results);
    g_string_free(request.command, true);
    return terminal_finish(&error);
}
