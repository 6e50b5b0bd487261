#include "sim/commands/advise/report.h"

#include "sim/commands/call_words.h"

#include <math.h>
#include <stdio.h>

static const char *const KIND_NAMES[] = {[KIND_RECOMMENDED] = "recommended",
                                         [KIND_OPTIMAL] = "optimal",
                                         [KIND_TUNED] = "tuned",
                                         [KIND_GIVEN] = "given",
                                         [KIND_CAUTIOUS] = "cautious",
                                         [KIND_FASTEST] = "fastest"};

static double gap_of(const Advice *advice, const AdviceRow *row)
{
    return row->passes_limits ? (double)NAN
                              : advice_gap(advice, row->objective, advice->best_objective);
}

Table advice_table(const Advice *advice)
{
    Table table = table_make("kind,policy,retries,lag_s,objective_s,gap_pct,heldout_s,gave_up,"
                             "price_s,retries_made,load");
    for (const AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++) {
        table_text(&table, KIND_NAMES[row->kind]);
        table_text(&table, row->policy.spec);
        table_number(&table, row->means.mean[METRIC_RETRIES]);
        table_number(&table, row->means.mean[METRIC_LAG]);
        table_number(&table, row->objective);
        table_number(&table, 100 * gap_of(advice, row));
        table_number(&table, row->held_out);
        table_number(&table, row->means.gave_up);
        table_number(&table, advice->problem.goal.price);
        table_number(&table, row->means.retries_made);
        table_number(&table, row->load);
    }
    return table;
}

static void add_gap(Table *table, const Advice *advice, const AdviceRow *row)
{
    if (row->passes_limits)
        table_text(table, "over the limits");
    else if (!isnan(row->objective))
        table_format(table, "%.1f%%", 100 * fmax(gap_of(advice, row), 0));
    else if (row->means.gave_up > 0)
        table_format(table, "gives up %s", show_share(row->means.gave_up).text);
    else
        table_text(table, "too slow to score");
}

Table advice_overview(const Advice *advice)
{
    enum { LONGEST_LIST = 3 };
    const bool has_limits = goal_has_limits(&advice->problem.goal);
    const bool with_held_out = !isnan(advice->rows[ROW_RECOMMENDED].held_out);
    char header[128];
    snprintf(header, sizeof header, ",Policy,%s%s>Retries,>Lag,>Objective,>Gap%s",
             advice->problem.herd > 0 ? ">Load," : "", has_limits ? ">Through," : "",
             with_held_out ? ",>Held out" : "");
    Table table = table_make(header);
    for (const AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++) {
        table_text(&table,
                   row == advice->rows || row->kind != row[-1].kind ? KIND_NAMES[row->kind] : "");
        if (row->kind == KIND_OPTIMAL && row->policy.rule.delay_count > LONGEST_LIST)
            table_format(&table, "a list of %zu delays, in advice.csv",
                         row->policy.rule.delay_count);
        else
            table_text(&table, row->policy.label);
        if (advice->problem.herd > 0)
            table_text(&table, show_share(row->load).text);
        if (has_limits)
            table_text(&table, show_fine_share(1 - row->means.gave_up).text);
        table_text(&table, show_number(row->means.retries_made).text);
        table_text(&table, show_duration(row->means.mean[METRIC_LAG]).text);
        table_text(&table, show_duration(row->objective).text);
        add_gap(&table, advice, row);
        if (with_held_out)
            table_text(&table, show_duration(row->held_out).text);
    }
    return table;
}
