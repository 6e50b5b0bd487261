#include "sim/commands/run/report.h"

#include "common/report/chart.h"
#include "common/units.h"
#include "sim/commands/call_words.h"
#include "sim/commands/labels.h"
#include "sim/model/distribution.h"

#include <math.h>
#include <stdio.h>

/* More would be unreadable. The tables have everything. */
enum { MOST_DOT_ROWS = 200 };

static const double GOLDEN_RATIO = 1.618033988749895;

static void add_policies(Chart *chart, const Comparison *comparison, Style style)
{
    for (size_t p = 0; p < comparison->policy_count; p++)
        chart_series(chart, comparison->policies[p].label,
                     colour_of_policy(comparison->policies, p), style);
}

static void draw_means(const Run *run, Report *report, Metric metric, const char *title,
                       ChartAxis axis)
{
    const Comparison *comparison = &run->comparison;
    DotRow rows[MOST_DOT_ROWS];
    Label notes[MOST_DOT_ROWS];
    size_t count = 0;
    for (size_t s = 0;
         s < comparison->scenario_count && count + comparison->policy_count < MOST_DOT_ROWS; s++) {
        rows[count++] = (DotRow){.label = comparison->scenarios[s].label};
        for (size_t p = 0; p < comparison->policy_count; p++, count++) {
            const Evaluation *score = comparison_score(comparison, s, p);
            const double mean = evaluation_mean(score, metric);
            const bool gives_up = evaluation_gave_up(score) >= GIVING_UP_THAT_MATTERS;
            snprintf(notes[count].text, sizeof notes->text,
                     gives_up ? "(gives up %.12s)" : "(retries: %.20s)",
                     (gives_up ? show_share(evaluation_gave_up(score))
                               : show_number(evaluation_mean(score, METRIC_RETRIES)))
                         .text);
            rows[count] =
                (DotRow){comparison->policies[p].label, colour_of_policy(comparison->policies, p),
                         isnan(score->exact.mean[metric]) ? score->sampled.metrics[metric]
                                                          : (Estimate){mean, mean, mean},
                         notes[count].text};
        }
    }
    Plot plot = plot_begin(report, metric_name(metric), title);
    dots_draw(&plot, rows, count, axis,
              "Exact means, or with jitter sampled ones, whose 95% interval shows where it is "
              "wider than the dot.");
}

static void draw_cost(const Run *run, Report *report)
{
    draw_means(
        run, report, METRIC_COST, "Cost by policy and kind of outage: lower is better",
        (ChartAxis){.label = "Attempts × time since the last retry (s)", .scale = SCALE_LOG});
}

/* The article's own question: the service recovers at a random time within a range. */
static void draw_cost_by_range(const Run *run, Report *report)
{
    const Comparison *comparison = &run->comparison;
    Chart chart;
    chart_begin(&chart, report, "cost-by-recovery",
                "Attempts × time since the last retry: lower is better");
    add_policies(&chart, comparison, STYLE_LINE);
    chart_panel(&chart, "",
                (ChartAxis){"The service recovers at a random time within", SCALE_CLOCK, 0,
                            WIDEST_RANGE_S * 1.02},
                (ChartAxis){.label = "Mean cost (attempts × seconds)", .scale = SCALE_LINEAR});
    for (size_t p = 0; p < comparison->policy_count; p++) {
        const Sweep *sweep = &run->by_range[p];
        for (size_t i = 0; i < sweep->count; i++)
            chart_point(&chart, p, sweep->points[i].x, sweep->points[i].means.mean[METRIC_COST]);
        const size_t dots =
            chart_series(&chart, "", colour_of_policy(comparison->policies, p), STYLE_DOT);
        for (size_t s = 0; s < comparison->scenario_count; s++) {
            const Recovery *outages = &comparison->scenarios[s].recovery;
            if (outages->kind == &UNIFORM && outages->parameters[1] <= WIDEST_RANGE_S)
                chart_point(&chart, dots, outages->parameters[1],
                            comparison_score(comparison, s, p)->sampled.metrics[METRIC_COST].mean);
        }
    }
    chart_finish(&chart,
                 "Lines are exact, and dots are Monte Carlo runs. Backing off adds to this cost, "
                 "since every attempt counts for as much as the last and longest delay.");
}

static void draw_trade_off(const Run *run, Report *report)
{
    const Comparison *comparison = &run->comparison;
    Chart chart;
    chart_begin(&chart, report, "trade-off", "Retries against lag, as each family's base is swept");
    add_policies(&chart, comparison, STYLE_DOT);
    for (size_t i = 0; i < run->curves->scenario_count * comparison->policy_count; i++)
        if (evaluation_gave_up(&comparison->scores[i]) >= GIVING_UP_THAT_MATTERS)
            chart.series[i % comparison->policy_count].style = STYLE_RING;
    for (size_t f = 0; f < SWEPT_FAMILIES; f++) {
        char label[32];
        snprintf(label, sizeof label, "%s, any base", label_of_family(SWEPT_FAMILY[f]));
        chart_series(&chart, label, colour_of_family(SWEPT_FAMILY[f]), STYLE_LINE);
    }
    for (size_t s = 0; s < run->curves->scenario_count; s++) {
        chart_panel(&chart, comparison->scenarios[s].label,
                    (ChartAxis){.label = "Mean retries", .scale = SCALE_LOG},
                    (ChartAxis){.label = "Mean lag", .scale = SCALE_LOG_DURATION});
        for (size_t p = 0; p < comparison->policy_count; p++) {
            const Evaluation *score = comparison_score(comparison, s, p);
            chart_point(&chart, p, evaluation_mean(score, METRIC_RETRIES),
                        evaluation_mean(score, METRIC_LAG));
        }
        for (size_t f = 0; f < SWEPT_FAMILIES; f++) {
            const Sweep *sweep = &run->curves->scenarios[s].by_base[f];
            for (size_t i = 0; i < sweep->count; i++) {
                const double *mean = sweep->points[i].means.mean;
                chart_point(&chart, comparison->policy_count + f, mean[METRIC_RETRIES],
                            mean[METRIC_LAG]);
            }
        }
    }
    chart_finish(
        &chart,
        "Load on the service against time lost by the client: nearer the lower "
        "left is better. Lines are exact, with the default cap of 1 h on the "
        "families that grow. Dots are the policies of this run. A ring is one that gives up, "
        "which makes it look better than it is. A mean that is zero or infinite has no place on "
        "these axes.");
}

static void draw_growth_factor(const Run *run, Report *report)
{
    const Comparison *comparison = &run->comparison;
    Chart chart;
    chart_begin(&chart, report, "growth-factor", "Cost against growth factor");
    const size_t curve = chart_series(&chart, "exponential from 1 s, any factor",
                                      colour_of_family(FIBRETRY_EXPONENTIAL), STYLE_LINE);
    const size_t dot =
        chart_series(&chart, "Fibonacci from 1 s", colour_of_family(FIBRETRY_FIBONACCI), STYLE_DOT);
    for (size_t s = 0; s < run->curves->scenario_count; s++) {
        const ScenarioCurves *curves = &run->curves->scenarios[s];
        Panel *panel =
            chart_panel(&chart, comparison->scenarios[s].label,
                        (ChartAxis){"Growth factor", SCALE_LINEAR, 1, 4},
                        (ChartAxis){.label = "Cost (attempts × s)", .scale = SCALE_LINEAR});
        panel->mark = "1.618";
        panel->mark_x = GOLDEN_RATIO;
        const Sweep *sweep = &curves->by_factor;
        for (size_t i = 0; i < sweep->count; i++)
            chart_point(&chart, curve, sweep->points[i].x,
                        sweep->points[i].means.mean[METRIC_COST]);
        chart_point(&chart, dot, GOLDEN_RATIO, curves->fibonacci.mean[METRIC_COST]);
    }
    chart_finish(&chart, "Exact means, with delays capped at 1 h. Fibonacci delays grow by the "
                         "golden ratio, 1.618. If that ratio were special, each curve would have "
                         "its lowest point at the marked line.");
}

static void add_method(Report *report, const Comparison *comparison)
{
    g_autoptr(GString) out = g_string_new("");
    words_of_caller(out, &comparison->calls);
    g_string_append_printf(out, "\nEvery policy met the same %s random outages.",
                           show_number((double)comparison->trials).text);
    g_string_append(
        out,
        " Without jitter the means shown are exact, and summary.csv has the sampled ones beside "
        "them. It leaves out an interval that the sample cannot support. It also has two other "
        "readings of cost: the time up to the recovery, and the time after it.\n"
        "Means leave out the calls that give up, so a policy is never marked lowest if another "
        "gives up less. Nor is it marked for a lead within noise.\n"
        "This is one client. With many, short or unjittered retries can keep a service down after "
        "the fault is gone: 'fibsim fleet' and 'fibsim traffic' test that.");
    report_heading(report, "Method");
    report_paragraphs(report, out->str);
}

void run_illustrate(const void *subject, const Findings *findings, Report *report)
{
    const Run *run = subject;
    const Comparison *comparison = &run->comparison;
    g_auto(Table) differences = run_differences_table(comparison);
    g_auto(Table) sweeps = run_sweeps_table(comparison, run->curves);
    report_csv(report, "differences.csv", &differences);
    report_csv(report, "sweeps.csv", &sweeps);

    if (run->families) {
        draw_cost_by_range(run, report);
        run_illustrate_families(run->families, report);
    } else if (run->has_own_policies) {
        draw_means(run, report, METRIC_LAG,
                   "How long a client stays down after the service is back",
                   (ChartAxis){.label = "Mean lag", .scale = SCALE_LOG_DURATION});
    } else {
        draw_cost(run, report);
    }
    findings_add_results(findings, report);

    report_heading(report, "More plots");
    if (run->curves->scenario_count < comparison->scenario_count)
        report_paragraphs(report, "The plots show the first scenarios; the tables have them all.");
    if (run->families || run->has_own_policies)
        draw_cost(run, report);
    draw_trade_off(run, report);
    draw_growth_factor(run, report);
    add_method(report, comparison);
}
