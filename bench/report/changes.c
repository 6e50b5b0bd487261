/* What got faster or slower than a baseline. */
#include "bench/report/sections.h"

#include <math.h>

enum { TERMINAL_ROWS = 30 };

void changes_conclude(const Results *results, GString *verdict)
{
    const size_t *counts = results->change_counts;
    g_string_append(verdict, counts[CHANGE_SLOWER] > 0
                                 ? "This build is slower than the baseline in places."
                                 : "Nothing is clearly slower than the baseline.");
    g_string_append_printf(verdict, " Cases: %zu faster, %zu slower, %zu within noise",
                           counts[CHANGE_FASTER], counts[CHANGE_SLOWER], counts[CHANGE_NONE]);
    if (counts[CHANGE_NEW] > 0)
        g_string_append_printf(verdict, ", %zu not in the baseline", counts[CHANGE_NEW]);
    g_string_append(verdict, ".");
    if (counts[CHANGE_UNKNOWN] > 0)
        g_string_append_printf(
            verdict, " Another %zu are unknown: a run was too noisy, or too short, to tell.",
            counts[CHANGE_UNKNOWN]);
    g_string_append(verdict, "\n");
}

static Table changes_table(const Results *results, size_t most_rows)
{
    Table table = table_make("suite,algorithm,>n,>threads,>baseline,>now,change");
    for (size_t i = 0; i < results->timings.count && table_rows(&table) <= most_rows; i++) {
        const Timing *now = &results->timings.rows[i];
        const RowChange comparison = results->changes[i];
        if (comparison.change != CHANGE_FASTER && comparison.change != CHANGE_SLOWER)
            continue;
        const double ratio = now->ns.median / comparison.old_ns;
        table_text(&table, now->suite);
        table_text(&table, now->algorithm);
        table_text(&table, show_number((double)now->n).text);
        table_integer(&table, now->threads);
        table_text(&table, show_ns(comparison.old_ns).text);
        table_text(&table, show_ns(now->ns.median).text);
        table_format(&table, "%s× %s", show_number(fmax(ratio, 1 / ratio)).text,
                     change_name(comparison.change));
    }
    return table;
}

void changes_present(const Results *results, Output *output)
{
    static const char heading[] = "Changes from the baseline";
    const size_t count =
        results->change_counts[CHANGE_FASTER] + results->change_counts[CHANGE_SLOWER];
    if (count == 0)
        return;
    g_auto(Table) all = changes_table(results, count);
    report_heading(&output->report, heading);
    report_table(&output->report, &all);
    output_repeat(output, count > TERMINAL_ROWS ? "The first changes; the report has all" : heading,
                  changes_table(results, TERMINAL_ROWS));
}
