#include "sim/commands/advise/report.h"

#include "sim/commands/call_words.h"

static const char *const KIND_NAMES[] = {"recommended", "optimal", "tuned", "given", "fastest"};

static const char *const FLAW_NAMES[] = {[FLAW_NONE] = "fine",
                                         [FLAW_OVER_LIMITS] = "over the limits",
                                         [FLAW_OVER_LOAD] = "too much load",
                                         [FLAW_UNSCORED] = "too slow to score",
                                         [FLAW_GIVES_UP] = "gives up",
                                         [FLAW_MISSES_GOAL] = "misses the goal",
                                         [FLAW_NO_JITTER] = "no jitter",
                                         [FLAW_WORSE] = "can be better"};

Label show_lost(const Advice *advice, double share)
{
    const double rate = advice->question.rate;
    return show_number(round(10 * share * (isnan(rate) ? 1e6 : 86400 * rate)) / 10);
}

Table advice_table(const Advice *advice)
{
    Table table = table_make("kind,policy,retries,lag_s,objective_s,gap_pct,heldout_s,gave_up,"
                             "price_s,retries_made,load,lost_per_million,verdict");
    for (const AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++) {
        const double numbers[] = {row->means.mean[METRIC_RETRIES],
                                  row->means.mean[METRIC_LAG],
                                  row->objective,
                                  100 * row->gap,
                                  row->held_out,
                                  row->means.gave_up,
                                  advice->problem.goal.price,
                                  row->means.retries_made,
                                  row->load,
                                  1e6 * row->lost};
        table_text(&table, KIND_NAMES[row->kind]);
        table_text(&table, row->policy.spec);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            table_number(&table, numbers[i]);
        table_text(&table, row->kind == KIND_GIVEN ? FLAW_NAMES[row->flaw] : "");
    }
    return table;
}

/* They hold for one client, and so mean nothing if its fleet overloads the service. */
static void add_means(Table *table, const AdviceRow *row)
{
    const Means *means = row->flaw == FLAW_OVER_LOAD ? &UNKNOWN_MEANS : &row->means;
    table_text(table, show_fine_share(1 - means->gave_up).text);
    table_text(table, show_duration(means->mean[METRIC_LAG]).text);
    table_text(table, show_number(means->retries_made).text);
}

Table advice_overview(const Advice *advice)
{
    const bool is_fleet = advice->problem.herd > 0;
    const bool has_requests = advice->question.caller == CALLER_REQUEST;
    const char *lost = isnan(advice->question.rate) ? ">Lost per million," : ">Lost a day,";
    g_autofree char *header =
        g_strconcat("Policy,", is_fleet ? ">Load," : "", has_requests ? lost : "",
                    ">Failed calls saved,>Wait,>Retries,>Longest call",
                    advice->given_count > 0 ? "," : "", NULL);
    Table table = table_make(header);
    for (const AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++) {
        if (row->kind != KIND_RECOMMENDED && row->kind != KIND_GIVEN)
            continue;
        table_text(&table, row->kind == KIND_GIVEN ? row->policy.label : "recommended");
        if (is_fleet)
            table_text(&table, show_share(row->load).text);
        if (has_requests)
            table_text(&table, show_lost(advice, row->lost).text);
        add_means(&table, row);
        table_text(&table, show_duration(row->longest).text);
        if (advice->given_count > 0)
            table_text(&table, row->kind == KIND_GIVEN ? FLAW_NAMES[row->flaw] : "");
    }
    return table;
}

Table advice_scores(const Advice *advice)
{
    Table table = table_make("Policy,>Saved,>Wait,>Retries,>Objective,>Gap,>Held out");
    for (const AdviceRow *row = advice->rows; row < advice->rows + advice->row_count; row++) {
        table_format(&table, "%s: %s", KIND_NAMES[row->kind], row->policy.label);
        add_means(&table, row);
        table_text(&table, show_duration(row->objective).text);
        table_text(&table, show_share(round(1000 * row->gap) / 1000 + 0.0).text);
        table_text(&table, show_duration(row->held_out).text);
    }
    return table;
}
