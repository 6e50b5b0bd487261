/* The work and memory that bench/work.c counted. */
#include "bench/report/sections.h"
#include "bench/term.h"
#include "common/report/chart.h"

enum { SHOWN_N = 30 }; /* the largest that the recursion reaches in every run */

static const char *name_of(size_t contender)
{
    return word_suite.contenders[contender].name;
}

/* The rows at `only_n`, or all if that is 0. */
static Table work_table(const Works *works, int64_t only_n)
{
    Table table = table_make("algorithm,>n,>calls,>additions,>multiplications,"
                             ">stack_depth|stack depth,>peak_bytes|peak bytes");
    for (const Work *work = works->rows; work < works->rows + works->count; work++) {
        if (only_n != 0 && work->n != only_n)
            continue;
        const uint64_t counts[] = {(uint64_t)work->n,     work->calls,       work->additions,
                                   work->multiplications, work->stack_depth, work->peak_bytes};
        table_text(&table, name_of(work->contender));
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            table_value(&table, (double)counts[i], show_number((double)counts[i]).text);
    }
    return table;
}

static uint64_t steps_of(const Work *work)
{
    return work->calls + work->additions + work->multiplications;
}

static uint64_t bytes_of(const Work *work)
{
    return work->peak_bytes;
}

static void add_panels(Chart *chart, const Works *works, const char *label,
                       uint64_t (*count)(const Work *work))
{
    for (size_t i = 0; i < GMP; i++)
        chart_series(chart, name_of(i), plot_colour(i), STYLE_BEADS);
    for (int is_big = 0; is_big <= 1; is_big++) {
        chart_panel(chart, is_big ? "In GMP integers" : "In 64 bits",
                    (ChartAxis){.label = "Index n", .scale = is_big ? SCALE_LOG : SCALE_LINEAR},
                    (ChartAxis){.label = label, .scale = SCALE_LOG});
        for (const Work *work = works->rows; work < works->rows + works->count; work++)
            if ((work->n > FIB_MAX_INDEX_U64) == is_big)
                chart_point(chart, work->contender, (double)work->n, (double)count(work));
    }
}

void counts_present(const Works *works, Report *report)
{
    if (works->count == 0)
        return;
    g_auto(Table) all = work_table(works, 0);
    g_auto(Table) shown = work_table(works, SHOWN_N);
    report_csv(report, "work.csv", &all);
    report_heading(report, "Work and memory, counted");
    report_table(report, &shown);

    Chart chart;
    chart_begin(&chart, report, "work", "Work to find F(n)");
    add_panels(&chart, works, "Calls, additions and multiplications", steps_of);
    chart_finish(&chart, "The recursion's cost is the number of its calls, which grows 1.618 times "
                         "with each step of n. An operation on GMP integers counts once, however "
                         "long they are; there memoization lies under the loop.");
    chart_begin(&chart, report, "memory", "Memory to find F(n)");
    add_panels(&chart, works, "Peak bytes, stack and heap", bytes_of);
    chart_finish(&chart, "The recursion's stack is only n − 1 calls deep, so memory is not what "
                         "stops it. Memoization keeps every term. GMP's scratch space on the stack "
                         "is left out.");
}
