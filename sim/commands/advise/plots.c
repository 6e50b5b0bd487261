#include "sim/commands/advise/report.h"

#include "common/report/chart.h"
#include "sim/commands/call_words.h"
#include "sim/commands/fleet/report.h"

#include <math.h>

static const char OPTIMAL_COLOUR[] = "#1d2329";
static const char RECOMMENDED_COLOUR[] = "#882255";

static const char *best_name(const Advice *advice)
{
    return advice->problem.calls.failure_rate > 0 ? "best found" : "best possible";
}

static void draw_frontier(const Advice *advice, Report *report)
{
    const FrontierPoint *points = advice->frontier;
    g_auto(Table) table = table_make("family,price_s,retries,lag_s");
    const bool can_be_prompt = /* a log axis has no 0 */
        points[0].best[TUNED_FAMILIES].means.mean[METRIC_LAG] < 1e-3 * points[0].price;
    Chart chart;
    chart_begin(&chart, report, "frontier", "The least wait for each number of retries");
    chart_panel(&chart, "", (ChartAxis){.label = "Mean retries", .scale = SCALE_LOG},
                (ChartAxis){.label = "Mean wait after recovery",
                            .scale = can_be_prompt ? SCALE_CLOCK : SCALE_LOG_DURATION});
    for (size_t f = 0; f <= TUNED_FAMILIES; f++) {
        const bool is_family = f < TUNED_FAMILIES;
        const size_t series =
            is_family ? chart_series(&chart, label_of_family(TUNED_FAMILY[f]),
                                     colour_of_family(TUNED_FAMILY[f]), STYLE_BEADS)
                      : chart_series(&chart, best_name(advice), OPTIMAL_COLOUR, STYLE_DASHED);
        for (size_t i = 0; i < FRONTIER_POINTS; i++) {
            const double *mean = points[i].best[f].means.mean;
            chart_point(&chart, series, mean[METRIC_RETRIES], mean[METRIC_LAG]);
            table_text(&table, is_family ? fibretry_family_name(TUNED_FAMILY[f]) : "optimal");
            table_number(&table, points[i].price);
            table_number(&table, mean[METRIC_RETRIES]);
            table_number(&table, mean[METRIC_LAG]);
        }
    }
    const AdviceRow *chosen = &advice->rows[ROW_RECOMMENDED];
    chart_point(&chart, chart_series(&chart, "recommended", OPTIMAL_COLOUR, STYLE_RING),
                chosen->means.mean[METRIC_RETRIES], chosen->means.mean[METRIC_LAG]);
    for (size_t r = ROW_GIVEN; r < ROW_GIVEN + advice->given_count; r++) {
        const AdviceRow *row = &advice->rows[r];
        if (!isnan(row->objective))
            chart_point(&chart,
                        chart_series(&chart, row->policy.label,
                                     colour_of_policy(advice->given, r - ROW_GIVEN), STYLE_DOT),
                        row->means.mean[METRIC_RETRIES], row->means.mean[METRIC_LAG]);
    }
    chart_finish(&chart, "Each line is a family, tuned again at each price from a sixteenth of "
                         "yours to sixteen times it. Nothing lies below the dashed line. Families "
                         "that do equally well hide each other.");
    report_csv(report, "frontier.csv", &table);
}

static void draw_through(const Advice *advice, Report *report)
{
    ThroughLine lines[COUNT_OF(advice->rows)];
    size_t count = 0;
    for (size_t r = 0; r < advice->row_count; r++) {
        const AdviceRow *row = &advice->rows[r];
        ThroughLine line = {row->policy.label, RECOMMENDED_COLOUR, STYLE_LINE, row->elapsed,
                            row->means.gave_up};
        if (row->kind == KIND_GIVEN) {
            line.colour = colour_of_policy(advice->given, r - ROW_GIVEN);
        } else if (row->kind == KIND_RECOMMENDED) {
            line.label = "recommended";
        } else {
            line.label = best_name(advice);
            line.colour = OPTIMAL_COLOUR;
            line.style = STYLE_DASHED;
        }
        if (row->elapsed)
            lines[count++] = line;
    }
    through_draw(report, lines, count);
}

static void show_confirmation(const Advice *advice, Report *report)
{
    const Fleet *fleet = &advice->confirmation.fleet;
    g_auto(Table) shown = fleet_overview(fleet);
    g_auto(Table) saved = fleet_table(fleet);
    fleet_plot(fleet, report);
    report_table(report, &shown);
    report_csv(report, "fleet.csv", &saved);
}

void advice_plots(const void *subject, const Findings *findings, Report *report)
{
    const Advice *advice = subject;
    const bool is_fleet = advice->problem.herd > 0;
    (is_fleet ? show_confirmation : draw_through)(advice, report);
    findings_add_results(findings, report);
    g_auto(Table) scores = advice_scores(advice);
    report_heading(report, "Every policy's score");
    report_table(report, &scores);
    if (is_fleet)
        draw_through(advice, report);
    else if (!goal_has_limits(&advice->problem.goal))
        draw_frontier(advice, report);
    if (advice->question.target) {
        report_heading(report, "Settings");
        report_code(report, findings->settings->str);
        report_file(report, advice->question.target->file_name, findings->settings);
    }
}
