#include "sim/report/advice_report.h"

#include "common/report/chart.h"
#include "sim/advice/frontier.h"
#include "sim/report/labels.h"

#include <math.h>
#include <stdio.h>

static const char OPTIMAL_COLOUR[] = "#1d2329";

static void add_frontier_row(Table *table, const char *family, double price, Toll toll)
{
    table_text(table, family);
    table_number(table, price);
    table_number(table, toll.retries);
    table_number(table, toll.lag);
}

static void draw_frontier(const Advice *advice, const FrontierPoint *points, Report *report)
{
    Table table = table_make("family,price_s,retries,lag_s");
    const bool can_be_prompt =
        points[0].optimal.lag < 1e-3 * points[0].price; /* a log axis has no 0 */
    Chart chart;
    chart_begin(&chart, report, "frontier", "The least lag for each number of retries");
    chart_panel(&chart, "", (ChartAxis){.label = "Mean retries", .scale = SCALE_LOG},
                (ChartAxis){.label = "Mean lag",
                            .scale = can_be_prompt ? SCALE_CLOCK : SCALE_LOG_DURATION});
    const size_t optimal = chart_series(&chart, "best possible", OPTIMAL_COLOUR, STYLE_DASHED);
    for (size_t i = 0; i < FRONTIER_POINTS; i++) {
        chart_point(&chart, optimal, points[i].optimal.retries, points[i].optimal.lag);
        add_frontier_row(&table, "optimal", points[i].price, points[i].optimal);
    }
    for (size_t f = 0; f < TUNED_FAMILIES; f++) {
        const size_t series = chart_series(&chart, label_of_family(TUNED_FAMILY[f]),
                                           colour_of_family(TUNED_FAMILY[f]), STYLE_BEADS);
        for (size_t i = 0; i < FRONTIER_POINTS; i++) {
            const Toll toll = points[i].tuned[f].toll;
            chart_point(&chart, series, toll.retries, toll.lag);
            add_frontier_row(&table, fibretry_family_name(TUNED_FAMILY[f]), points[i].price, toll);
        }
    }
    const AdviceRow *chosen = &advice->rows[ROW_RECOMMENDED];
    chart_point(&chart, chart_series(&chart, "recommended", OPTIMAL_COLOUR, STYLE_RING),
                chosen->mark.toll.retries, chosen->mark.toll.lag);
    for (size_t r = ROW_GIVEN; r < advice->row_count; r++) {
        const AdviceRow *row = &advice->rows[r];
        if (!isnan(row->objective))
            chart_point(&chart,
                        chart_series(&chart, row->policy.spec,
                                     colour_of_policy(advice->given, r - ROW_GIVEN), STYLE_DOT),
                        row->mark.toll.retries, row->mark.toll.lag);
    }
    chart_finish(&chart, "Each line is a family, tuned again at each price from a sixteenth of "
                         "yours to sixteen times it. Nothing lies below the dashed line. Families "
                         "that do equally well hide each other.");
    report_csv(report, "frontier.csv", &table);
    table_free(&table);
}

/* A step for each delay, from the retry that starts it; where they crowd, only some. */
static void add_delays(Chart *chart, size_t series, const fibretry_policy *policy, double from,
                       double until)
{
    double time = 0;
    for (uint64_t retry = 1; time < until;) {
        const uint64_t stride =
            policy->family == FIBRETRY_LIST && retry < policy->delay_count ? 1 : 1 + retry / 200;
        const double delay =
            (double)fibretry_nominal_delay(policy, retry + stride / 2) / NS_PER_SECOND;
        chart_point(chart, series, fmax(time, from), delay);
        time = retry > UINT64_MAX / 2 ? until : time + delay * (double)stride;
        chart_point(chart, series, fmin(fmax(time, from), until), delay);
        retry += stride;
    }
}

static void draw_delays(const Advice *advice, Report *report)
{
    const Policy *chosen = &advice->rows[ROW_RECOMMENDED].policy;
    const Policy *optimal = &advice->rows[ROW_OPTIMAL].policy;
    const double first =
        fmin((double)chosen->rule.base_ns, (double)optimal->rule.base_ns) / NS_PER_SECOND;
    const double until = fmax(survival_time_of(&advice->survival, 0.002), first);
    const double from = fmax(first / 3, until / 1e7);
    char label[80];
    snprintf(label, sizeof label, "recommended: %.60s", chosen->spec);

    Chart chart;
    chart_begin(&chart, report, "delays", "The optimal delays beside the recommended ones");
    chart_panel(&chart, "",
                (ChartAxis){"Time since the first failure", SCALE_LOG_DURATION, from, until},
                (ChartAxis){.label = "Delay until the next retry", .scale = SCALE_LOG_DURATION});
    add_delays(&chart,
               chart_series(&chart, label, colour_of_family(chosen->rule.family), STYLE_LINE),
               &chosen->rule, from, until);
    add_delays(&chart, chart_series(&chart, "best possible", OPTIMAL_COLOUR, STYLE_LINE),
               &optimal->rule, from, until);
    chart_finish(&chart, "The best schedule retries most often when a recovery is likeliest. The "
                         "plot ends when all but 1 outage in 500 are over.");
}

void advice_plots(const Advice *advice, const Execution *execution, Report *report)
{
    report_heading(report, "Plots");
    FrontierPoint points[FRONTIER_POINTS];
    if (frontier_trace(points, &advice->survival, advice->goal.price, execution, &report->error))
        draw_frontier(advice, points, report);
    draw_delays(advice, report);
}
