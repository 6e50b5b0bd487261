/* A finished run, as its main table and as a whole report. */
#include "bench/report/sections.h"

#include <string.h>

#define COLUMNS "suite,algorithm,n,threads,median_ns,ci_low_ns,ci_high_ns,samples,outliers,batch"

static const char METHOD[] =
    "Each case was warmed up, then timed in batches long enough for the clock. A suite's cases "
    "took turns, so that drift fell on all alike. Every answer was checked, inside the timing. A "
    "figure is the median, with its 95% bootstrap interval. No outlier was dropped.";

/* A suite without a row here still has its timings in the CSV. */
typedef struct {
    const Suite *suite;
    void (*conclude)(const SuiteResult *result, GString *verdict); /* may be NULL */
    void (*present)(const SuiteResult *result, Output *output);
} View;

enum { ALGORITHM_VIEWS = 2 }; /* these lead the page; the rest follow work and growth */

static const View views[] = {
    {&big_suite, NULL, big_present}, /* first, because its plot shows the finding best */
    {&word_suite, word_conclude, word_present},
    {&speed_suite, ratios_conclude, speed_present},
    {&huge_suite, ratios_conclude, speed_present},
    {&montecarlo_suite, ratios_conclude, montecarlo_present},
    {&retry_suite, retry_conclude, retry_present},
    {&reach_suite, reach_conclude, reach_present},
    {&fleet_suite, fleet_conclude, fleet_present},
    {&traffic_suite, ratios_conclude, traffic_present},
};

Table page_timings_table(const Results *results)
{
    const bool compare = results->baseline.count > 0;
    Table table = table_make(compare ? COLUMNS ",baseline_ns,baseline_ratio,change" : COLUMNS);
    for (size_t i = 0; i < results->timings.count; i++) {
        const Timing *row = &results->timings.rows[i];
        table_text(&table, row->suite);
        table_text(&table, row->algorithm);
        table_integer(&table, (uint64_t)row->n);
        table_integer(&table, row->threads);
        table_number(&table, row->ns.median);
        table_number(&table, row->ns.low);
        table_number(&table, row->ns.high);
        table_integer(&table, row->ns.samples);
        table_integer(&table, row->ns.outliers);
        table_integer(&table, row->batch);
        if (compare) {
            const RowChange *change = &results->changes[i];
            table_number(&table, change->old_ns);
            table_number(&table, row->ns.median / change->old_ns);
            table_text(&table, change_name(change->change));
        }
    }
    return table;
}

static void add_caveats(const Results *results, GString *notes)
{
    size_t loose = 0;
    for (size_t i = 0; i < results->timings.count; i++)
        loose += timing_is_loose(&results->timings.rows[i]);
    if ((double)loose > NOISY_SHARE * (double)results->timings.count)
        g_string_append(notes, "The machine was noisy, so read small differences as ties. ");
    if (results->quick)
        g_string_append(notes,
                        "A quick run takes fewer samples, and leaves out the slowest cases, such "
                        "as F(48) by recursion.");
}

static void write_verdict(const Results *results, GString *verdict)
{
    const SuiteResult *word = results_find(results, &word_suite);
    const SuiteResult *big = results_find(results, &big_suite);
    if (results->baseline.count > 0)
        changes_conclude(results, verdict);
    else if (word || big)
        finding_conclude(word, big, verdict);
    else
        for (const View *view = views; view < views + COUNT_OF(views); view++)
            if (view->suite == results->suites[0].suite)
                view->conclude(&results->suites[0], verdict);
}

static void present_views(const Results *results, size_t first, size_t end, Output *output)
{
    for (const View *view = views + first; view < views + end; view++) {
        const SuiteResult *result = results_find(results, view->suite);
        if (!result)
            continue;
        view->present(result, output);
        g_autoptr(GString) conclusion = g_string_new("");
        if (view->conclude)
            view->conclude(result, conclusion);
        if (strcmp(conclusion->str, output->verdict->str) != 0)
            report_paragraphs(&output->report, conclusion->str);
    }
}

void page_present(const Results *results, Output *output)
{
    Report *report = &output->report;
    g_auto(Table) timings = page_timings_table(results);
    report_csv(report, TIMINGS_FILE, &timings);
    report_csv(report, "machine.csv", &results->machine);

    write_verdict(results, output->verdict);
    add_caveats(results, output->notes);
    report_title(report, "Ways to compute Fibonacci numbers, compared");
    report_verdict(report, output->verdict->str);

    output->repeats = true;
    changes_present(results, output);

    /* A table of changes takes the place of the times, to keep the terminal to one screen. */
    output->repeats = results->suites_named || output->section_count == 0;
    present_views(results, 0, ALGORITHM_VIEWS, output);
    const SuiteResult *word = results_find(results, &word_suite);
    if (word)
        article_present(word, output);

    counts_present(&results->works, report);
    scaling_present(results, report);

    output->repeats = results->suites_named;
    present_views(results, ALGORITHM_VIEWS, COUNT_OF(views), output);

    report_heading(report, "Method and machine");
    report_paragraphs(report, output->notes->str);
    report_paragraphs(report, METHOD);
    report_table(report, &results->machine);
}
