/* What got faster or slower than a baseline. */
#include "bench/report/sections.h"

#include <math.h>

static void describe_drifts(const Results *results, Text *verdict)
{
    for (size_t i = 0; i < results->suites.count; i++) {
        const Suite *suite = results->suites.items[i];
        const double drift = results->by_suite[i].drift;
        const double factor = fmax(drift, 1 / drift);
        if (factor > 1 + BASELINE_MARGIN)
            text_format(verdict,
                        " In suite %s the control, %s, ran %s× %s, so the machine itself differs; "
                        "up to 2× of that is allowed for.",
                        suite->name, suite->contenders[suite->control].name,
                        show_number(factor).text, drift > 1 ? "slower" : "faster");
    }
}

void changes_conclude(const Results *results, Text *verdict)
{
    size_t counts[CHANGE_KINDS] = {0};
    for (size_t i = 0; i < results->timings.count; i++)
        counts[results->changes[i].change]++;
    text_format(verdict, "Against the baseline: %zu faster, %zu slower, %zu within noise",
                counts[CHANGE_FASTER], counts[CHANGE_SLOWER], counts[CHANGE_NONE]);
    if (counts[CHANGE_UNKNOWN] > 0)
        text_format(verdict, ", %zu with too few samples to tell", counts[CHANGE_UNKNOWN]);
    if (counts[CHANGE_NEW] > 0)
        text_format(verdict, ", %zu not in the baseline", counts[CHANGE_NEW]);
    text_format(verdict, ". A change counts when the two 95%% intervals are more than %s apart.",
                show_share(BASELINE_MARGIN).text);
    describe_drifts(results, verdict);
    text_add(verdict, "\n");
}

void changes_present(const Results *results, Output *output)
{
    Table table = table_make("suite,algorithm,>n,>threads,>baseline,>now,change");
    for (size_t i = 0; i < results->timings.count; i++) {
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
    if (table_rows(&table) == 1)
        table_free(&table);
    else
        output_section(output, "Changes from the baseline", table);
}
