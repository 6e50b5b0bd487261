#include "bench/report/changes.h"

#include "bench/report/output.h"

#include <math.h>
#include <string.h>

typedef struct {
    double old_ns; /* NaN if the baseline has no such row */
    Change change;
} Comparison;

Changes changes_find(const Suites *suites, const Timings *baseline, const Timings *timings)
{
    Changes changes = {.suites = suites, .baseline = baseline, .timings = timings};
    for (size_t i = 0; i < suites->count; i++) {
        const Suite *suite = suites->items[i];
        changes.drifts[i] = baseline_drift(baseline, suite_curve(suite, suite->control, timings));
    }
    return changes;
}

static Comparison compare(const Changes *changes, const Timing *now)
{
    double drift = 1;
    for (size_t i = 0; i < changes->suites->count; i++)
        if (strcmp(changes->suites->items[i]->name, now->suite) == 0)
            drift = changes->drifts[i];
    const Timing *old = timings_find(changes->baseline, now);
    return (Comparison){old ? old->ns.median : (double)NAN, change_between(old, now, drift)};
}

void changes_add_cells(const Changes *changes, const Timing *now, Table *table)
{
    const Comparison comparison = compare(changes, now);
    table_number(table, comparison.old_ns);
    table_number(table, now->ns.median / comparison.old_ns);
    table_text(table, change_name(comparison.change));
}

static void describe_drifts(const Changes *changes, Text *verdict)
{
    for (size_t i = 0; i < changes->suites->count; i++) {
        const Suite *suite = changes->suites->items[i];
        const double drift = changes->drifts[i];
        const double factor = fmax(drift, 1 / drift);
        if (factor > 1 + BASELINE_MARGIN)
            text_format(verdict,
                        " In suite %s the control, %s, ran %s× %s, so the machine itself differs; "
                        "up to 2× of that is allowed for.",
                        suite->name, suite->contenders[suite->control].name,
                        show_number(factor).text, drift > 1 ? "slower" : "faster");
    }
}

void changes_conclude(const Changes *changes, Text *verdict)
{
    size_t counts[CHANGE_KINDS] = {0};
    for (size_t i = 0; i < changes->timings->count; i++)
        counts[compare(changes, &changes->timings->rows[i]).change]++;
    text_format(verdict, "Against the baseline: %zu faster, %zu slower, %zu within noise",
                counts[CHANGE_FASTER], counts[CHANGE_SLOWER], counts[CHANGE_NONE]);
    if (counts[CHANGE_UNKNOWN] > 0)
        text_format(verdict, ", %zu with too few samples to tell", counts[CHANGE_UNKNOWN]);
    if (counts[CHANGE_NEW] > 0)
        text_format(verdict, ", %zu not in the baseline", counts[CHANGE_NEW]);
    text_format(verdict, ". A change counts when the two 95%% intervals are more than %s apart.",
                show_share(BASELINE_MARGIN).text);
    describe_drifts(changes, verdict);
    text_add(verdict, "\n");
}

void changes_present(const Changes *changes, Output *output)
{
    Table table = table_make("suite,algorithm,>n,>threads,>baseline,>now,change");
    for (size_t i = 0; i < changes->timings->count; i++) {
        const Timing *now = &changes->timings->rows[i];
        const Comparison comparison = compare(changes, now);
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
