#include "bench/report/page.h"

#include "bench/report/sections.h"

#include <string.h>

#define COLUMNS "suite,algorithm,n,threads,median_ns,ci_low_ns,ci_high_ns,samples,outliers,batch"

/* A suite without a row here still has its timings in the CSV. */
typedef struct {
    const Suite *suite;
    void (*conclude)(const SuiteResult *result, GString *verdict); /* may be NULL */
    void (*present)(const SuiteResult *result, Output *output);
} View;

enum { ALGORITHM_VIEWS = 2 }; /* these lead the page, and the rest close it */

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

/* NULL if it did not run. */
static const SuiteResult *result_of(const Results *results, const Suite *suite)
{
    for (size_t i = 0; i < results->suites.count; i++)
        if (results->suites.items[i] == suite)
            return &results->by_suite[i];
    return NULL;
}

static void write_verdict(const Results *results, GString *verdict)
{
    const SuiteResult *word = result_of(results, &word_suite);
    const SuiteResult *big = result_of(results, &big_suite);
    if (results->baseline.count > 0)
        changes_conclude(results, verdict);
    else if (word || big)
        finding_conclude(word, big, verdict);
    else
        for (const View *view = views; view < views + COUNT_OF(views); view++)
            if (view->suite == results->suites.items[0])
                view->conclude(&results->by_suite[0], verdict);
}

static void present_views(const Results *results, size_t first, size_t end, Output *output)
{
    for (const View *view = views + first; view < views + end; view++) {
        const SuiteResult *result = result_of(results, view->suite);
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

static void describe_method(const Results *results, Output *output)
{
    const Timings *timings = &results->timings;
    Report *report = &output->report;
    size_t samples = 0;
    size_t outliers = 0;
    for (size_t i = 0; i < timings->count; i++) {
        samples += timings->rows[i].ns.samples;
        outliers += timings->rows[i].ns.outliers;
    }
    g_autoptr(GString) method = g_string_new("");
    g_string_append_printf(
        method,
        "Each of the %zu cases was warmed up, then timed in batches long enough for the "
        "clock. A suite's cases took turns, so that drift fell on all alike. Every answer "
        "was checked, inside the timing. A figure is the median, with its 95%% bootstrap "
        "interval. Of %s samples, %s lay outside Tukey's fences; none was dropped.",
        timings->count, show_number((double)samples).text, show_number((double)outliers).text);
    report_heading(report, "Method and machine");
    report_paragraphs(report, output->notes->str);
    report_paragraphs(report, method->str);
    report_table(report, &results->machine);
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
    const SuiteResult *word = result_of(results, &word_suite);
    if (word)
        article_present(word, output);

    output->repeats = false;
    counts_present(&results->works, output);
    scaling_present(results, output);

    /* The other suites close the page, unless they are all that it has. */
    const bool others_lead = !word && !result_of(results, &big_suite);
    output->repeats = results->suites_named;
    if (!others_lead)
        describe_method(results, output);
    present_views(results, ALGORITHM_VIEWS, COUNT_OF(views), output);
    if (others_lead)
        describe_method(results, output);
}
