#include "bench/report/page.h"

#include "bench/report/sections.h"

#define COLUMNS "suite,algorithm,n,threads,median_ns,ci_low_ns,ci_high_ns,samples,outliers,batch"

/* An interval wider than this share of its median is loose; many of them mean a busy machine. */
static const double LOOSE_INTERVAL = 0.2;
static const double MANY_ROWS = 0.1;

/* A suite without a row here still has its timings in the CSV. */
typedef struct {
    const Suite *suite;
    void (*conclude)(const SuiteResult *result, Text *verdict);
    void (*present)(const SuiteResult *result, Output *output);
} View;

static const View views[] = {
    {&word_suite, word_conclude, word_present},
    {&big_suite, big_conclude, big_present},
    {&speed_suite, ratios_conclude, speed_present},
    {&huge_suite, ratios_conclude, speed_present},
    {&montecarlo_suite, ratios_conclude, montecarlo_present},
    {&retry_suite, retry_conclude, retry_present},
    {&reach_suite, reach_conclude, reach_present},
    {&fleet_suite, fleet_conclude, fleet_present},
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

static void add_caveats(const Results *results, Text *verdict)
{
    size_t loose = 0;
    for (size_t i = 0; i < results->timings.count; i++) {
        const Summary ns = results->timings.rows[i].ns;
        loose += ns.high - ns.low > LOOSE_INTERVAL * ns.median;
    }
    if ((double)loose > MANY_ROWS * (double)results->timings.count)
        text_format(verdict,
                    "The machine was noisy: %zu of %zu intervals are wider than %s of their "
                    "median. Run again when it is idle.\n",
                    loose, results->timings.count, show_share(LOOSE_INTERVAL).text);
    if (results->quick)
        text_add(verdict,
                 "This was a quick run, with fewer samples and without the slowest cases.\n");
}

static void write_verdict(const Results *results, Text *verdict)
{
    for (size_t i = 0; i < results->suites.count; i++)
        for (const View *view = views; view < views + COUNT_OF(views); view++)
            if (view->suite == results->suites.items[i])
                view->conclude(&results->by_suite[i], verdict);
    if (results->baseline.count > 0)
        changes_conclude(results, verdict);
    add_caveats(results, verdict);
}

static void describe_method(const Timings *timings, Report *report)
{
    size_t samples = 0;
    size_t outliers = 0;
    for (size_t i = 0; i < timings->count; i++) {
        samples += timings->rows[i].ns.samples;
        outliers += timings->rows[i].ns.outliers;
    }
    Text method = {0};
    text_format(&method,
                "Each of the %zu cases was warmed up, then timed in batches long enough for the "
                "clock. A suite's cases took turns, so that drift fell on all alike. Every answer "
                "was checked, inside the timing. A figure is the median, with its 95%% bootstrap "
                "interval. Of %s samples, %s lay outside Tukey's fences; none was dropped.",
                timings->count, show_number((double)samples).text,
                show_number((double)outliers).text);
    report_paragraphs(report, text_string(&method));
    text_free(&method);
}

void page_present(const Results *results, Output *output)
{
    Report *report = &output->report;
    Table timings = page_timings_table(results);
    report_csv(report, TIMINGS_FILE, &timings);
    table_free(&timings);
    report_csv(report, "machine.csv", &results->machine);

    write_verdict(results, &output->verdict);
    report_title(report, "Ways to compute Fibonacci numbers, compared");
    report_verdict(report, text_string(&output->verdict));

    for (size_t i = 0; i < results->suites.count; i++)
        for (const View *view = views; view < views + COUNT_OF(views); view++)
            if (view->suite == results->suites.items[i])
                view->present(&results->by_suite[i], output);
    scaling_present(results, output);
    changes_present(results, output);

    report_heading(report, "Method and machine");
    describe_method(&results->timings, report);
    report_table(report, &results->machine);
}
