/* fibbench: times the Fibonacci algorithms, and reports on them. */
#include "bench/report/sections.h"
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/report/console.h"
#include "common/report/quote.h"

#include <string.h>

static const Suite *const suites[] = {&word_suite,       &big_suite,   &speed_suite,
                                      &montecarlo_suite, &retry_suite, &huge_suite,
                                      &reach_suite,      &fleet_suite, &traffic_suite};
enum { SUITE_COUNT = sizeof suites / sizeof(const Suite *) };
_Static_assert(SUITE_COUNT <= (int)MOST_SUITES, "raise MOST_SUITES");

typedef struct {
    const char *out;
    const char *baseline;
    bool csv, fail_on_slower;
    GString *command;
} Request;

static bool option_suite(const Option *option, const char *value, Error *error)
{
    Results *results = option->target;
    const char *names[SUITE_COUNT];
    for (size_t i = 0; i < SUITE_COUNT; i++)
        names[i] = suites[i]->name;
    size_t chosen = 0;
    if (!choose_name("suite", value, names, SUITE_COUNT, &chosen, error))
        return false;
    if (!results_find(results, suites[chosen]))
        results->suites[results->suite_count++].suite = suites[chosen];
    return true;
}

static bool read_request(Request *request, Results *results, int argc, char **argv, Error *error)
{
    g_autoptr(GString) details = g_string_new("Suites:\n");
    for (size_t i = 0; i < SUITE_COUNT; i++)
        g_string_append_printf(details, "  %-12s%s%s\n", suites[i]->name, suites[i]->title,
                               suites[i]->by_default ? "" : " (only with --suite)");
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
        {"suite", "NAME", "run this suite only; may be repeated", option_suite, results, 0, 0},
        {"baseline", "OLD.csv", "say what is faster or slower than in this timings.csv",
         option_text, &request->baseline, 0, 0},
        {"fail-on-slower", NULL, "exit 1 if anything is clearly slower than the baseline",
         option_flag, &request->fail_on_slower, 0, 0},
        {"csv", NULL, "print timings.csv and write no files", option_flag, &request->csv, 0, 0},
    };
    options_add(&line, options, COUNT_OF(options));
    quote_command(request->command, "fibbench", argc, argv);
    const bool ok = options_parse(&line, argc, argv, error);
    results->suites_named = results->suite_count > 0;
    for (size_t i = 0; i < SUITE_COUNT && !results->suites_named; i++)
        if (suites[i]->by_default)
            results->suites[results->suite_count++].suite = suites[i];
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
        for (size_t i = 0; i < results->suite_count; i++)
            if (strcmp(results->baseline.rows[row].suite, results->suites[i].suite->name) == 0)
                return true;
    return fail_input(error,
                      "baseline '%.200s' has no suite in common with this run; it starts with "
                      "'%s', so check --suite",
                      path, results->baseline.rows[0].suite);
}

static void run_to_csv(Results *results, Error *error)
{
    if (!results_measure(results, error))
        return;
    results_compare(results);
    g_auto(Table) table = page_timings_table(results);
    console_csv(&table);
}

static void run_to_report(const Request *request, Results *results, Error *error)
{
    const bool counts_work =
        results_find(results, &word_suite) || results_find(results, &big_suite);
    results->machine = machine_record();
    Output output = {.verdict = g_string_new(""), .notes = g_string_new("")};
    if (report_open(&output.report, request->out, TIMINGS_FILE, error) &&
        results_measure(results, error) &&
        (!counts_work || work_count_all(results->quick, &results->works, error))) {
        results_compare(results);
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
