#include "sim/report/advice_report.h"

#include "common/units.h"
#include "sim/report/labels.h"

#include <math.h>

static const char *kind_of(size_t row)
{
    if (row < ROW_TUNED)
        return row == ROW_RECOMMENDED ? "recommended" : "optimal";
    return row < ROW_GIVEN ? "tuned" : "given";
}

double advice_gap(const Advice *advice, size_t row)
{
    return advice->rows[row].objective / advice->best_objective - 1;
}

Table advice_table(const Advice *advice)
{
    Table table =
        table_make("kind,policy,retries,lag_s,objective_s,gap_pct,heldout_s,gave_up,price_s");
    for (size_t r = 0; r < advice->row_count; r++) {
        const AdviceRow *row = &advice->rows[r];
        table_text(&table, kind_of(r));
        table_text(&table, row->policy.spec);
        table_number(&table, row->means.mean[METRIC_RETRIES]);
        table_number(&table, row->means.mean[METRIC_LAG]);
        table_number(&table, row->objective);
        table_number(&table, 100 * advice_gap(advice, r));
        table_number(&table, row->held_out);
        table_number(&table, row->means.gave_up);
        table_number(&table, advice->goal.price);
    }
    return table;
}

Table advice_overview(const Advice *advice)
{
    const bool with_held_out = !isnan(advice->rows[ROW_RECOMMENDED].held_out);
    Table table = table_make(with_held_out ? ",Policy,>Retries,>Lag,>Objective,>Gap,>Held out"
                                           : ",Policy,>Retries,>Lag,>Objective,>Gap");
    for (size_t r = 0; r < advice->row_count; r++) {
        const AdviceRow *row = &advice->rows[r];
        table_text(&table, r <= ROW_TUNED || r == ROW_GIVEN ? kind_of(r) : "");
        if (r == ROW_OPTIMAL && row->policy.rule.delay_count > 3)
            table_format(&table, "a list of %zu delays, in advice.csv",
                         row->policy.rule.delay_count);
        else
            table_text(&table, label_fit(row->policy.spec, 52).text);
        table_text(&table, show_number(row->means.mean[METRIC_RETRIES]).text);
        table_text(&table, show_duration(row->means.mean[METRIC_LAG]).text);
        table_text(&table, show_duration(row->objective).text);
        if (!isnan(row->objective))
            table_format(&table, "%.1f%%", 100 * fmax(advice_gap(advice, r), 0));
        else if (row->means.gave_up > 0)
            table_format(&table, "gives up %s", show_share(row->means.gave_up).text);
        else
            table_text(&table, "too slow to score");
        if (with_held_out)
            table_text(&table, show_duration(row->held_out).text);
    }
    return table;
}
