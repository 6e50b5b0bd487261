#include "sim/commands/advise/report.h"

#include "common/report/chart.h"
#include "sim/commands/call_words.h"
#include "sim/commands/fleet/report.h"
#include "sim/model/walk.h"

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

/* A step for each delay, from the retry that starts it; where they crowd, only some. */
static void add_delays(Chart *chart, size_t series, const fibretry_policy *policy,
                       double attempt_time, double from, double until)
{
    enum { LEAP_SHARE = 200 };
    for (Walk walk = walk_start(policy, DELAYS_MEAN, attempt_time);
         walk.at_ns < until * NS_PER_SECOND && walk.retry < INT64_MAX &&
         walk_retries_left(&walk) > 0;) {
        const double start = walk.at_ns / NS_PER_SECOND;
        walk_leap(&walk, walk.retry < policy->delay_count ? 1 : 1 + walk.retry / LEAP_SHARE);
        const double delay = walk.delay_ns / NS_PER_SECOND;
        chart_point(chart, series, fmax(start, from), delay);
        chart_point(chart, series, fmin(fmax(walk.at_ns / NS_PER_SECOND, from), until), delay);
    }
}

static void draw_delays(const Advice *advice, Report *report)
{
    const Policy *chosen = &advice->rows[ROW_RECOMMENDED].policy;
    const Policy *optimal = &advice->rows[ROW_OPTIMAL].policy;
    const double first =
        fmin((double)chosen->rule.base_ns, (double)optimal->rule.base_ns) / NS_PER_SECOND;
    const double until =
        fmax(survival_time_of(&advice->survival, 0.002 * advice->survival.points[0].share), first);
    const double attempt_time = advice->problem.calls.attempt_time;
    const double from = fmax(first / 3, until / 1e7);

    Chart chart;
    chart_begin(&chart, report, "delays", "The optimal delays beside the recommended ones");
    chart_panel(&chart, "",
                (ChartAxis){"Time since the first failure", SCALE_LOG_DURATION, from, until},
                (ChartAxis){.label = "Delay until the next retry", .scale = SCALE_LOG_DURATION});
    add_delays(&chart, chart_series(&chart, "recommended", RECOMMENDED_COLOUR, STYLE_LINE),
               &chosen->rule, attempt_time, from, until);
    add_delays(&chart, chart_series(&chart, best_name(advice), OPTIMAL_COLOUR, STYLE_LINE),
               &optimal->rule, attempt_time, from, until);
    chart_finish(
        &chart,
        "The best schedule retries most often when a recovery is likeliest. The "
        "plot ends when all but 1 outage in 500 are over, or at the limit. Jitter is at its mean.");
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
    fleet_lead_plot(fleet, report);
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
    report_heading(report, "More plots");
    if (is_fleet)
        draw_through(advice, report);
    else if (!goal_has_limits(&advice->problem.goal))
        draw_frontier(advice, report);
    draw_delays(advice, report);
    if (is_fleet)
        fleet_other_plots(&advice->confirmation.fleet, report);
    if (advice->question.target) {
        report_heading(report, "Settings");
        report_code(report, findings->settings->str);
        report_file(report, advice->question.target->file_name, findings->settings);
    }
}
