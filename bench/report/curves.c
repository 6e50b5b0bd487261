#include "bench/report/curves.h"

#include "common/report/chart.h"

#include <math.h>

static Table headline_table(const SuiteResult *result, const CurvesView *view)
{
    g_autoptr(GString) header = g_string_new("n");
    for (size_t i = 0; i < result->suite->contender_count; i++)
        g_string_append_printf(header, ",>%s", result->suite->contenders[i].name);
    Table table = table_make(header->str);

    for (size_t size = 0; size < view->headline_count; size++) {
        const int64_t n = view->headline_sizes[size];
        table_text(&table, show_number((double)n).text);
        for (size_t i = 0; i < result->suite->contender_count; i++) {
            const Timing *row = curve_find(result->curves[i], n);
            table_text(&table, show_ns(row ? row->ns.median : (double)NAN).text);
        }
    }
    return table;
}

/* A time in seconds or, given a control, as a multiple of the control's time at the same n. */
static void add_time(Chart *chart, size_t series, int64_t n, double ns, const Curve *control)
{
    double unit_ns = NS_PER_SECOND;
    if (control) {
        const Timing *row = curve_find(*control, n);
        unit_ns = row ? row->ns.median : (double)NAN;
    }
    chart_point(chart, series, (double)n, ns / unit_ns);
}

/* Contender i has two series: 2i for its medians, and 2i + 1 for their intervals. */
static void add_curve(Chart *chart, size_t contender, Curve curve, const Curve *control)
{
    for (size_t j = 0; j < curve.count; j++) {
        add_time(chart, 2 * contender, curve.rows[j].n, curve.rows[j].ns.median, control);
        add_time(chart, 2 * contender + 1, curve.rows[j].n, curve.rows[j].ns.low, control);
    }
    for (size_t j = curve.count; j-- > 0;)
        add_time(chart, 2 * contender + 1, curve.rows[j].n, curve.rows[j].ns.high, control);
}

void curves_present(const SuiteResult *result, const CurvesView *view, Output *output)
{
    const Suite *suite = result->suite;
    const ChartAxis n = {.label = view->n_label ? view->n_label : "Index n",
                         .scale = view->logarithmic_n ? SCALE_LOG : SCALE_LINEAR};
    const ChartAxis time = {.label = "Time per call", .scale = SCALE_LOG_DURATION};
    Chart chart;
    chart_begin(&chart, &output->report, suite->name, suite->title);
    chart.most_x_tics = 8; /* one for each power of ten, up to the big suite's last n */
    chart_panel(&chart, "All algorithms", n, time);
    for (size_t i = 0; i < suite->contender_count; i++) {
        const size_t own = i == PLOT_BLACK ? suite->control : i;
        const char *colour = plot_colour(i == suite->control ? PLOT_BLACK : own);
        chart_series(&chart, suite->contenders[i].name, colour, STYLE_BEADS);
        chart_series(&chart, "", colour, STYLE_BAND);
        add_curve(&chart, i, result->curves[i], NULL);
    }

    const Curve control = result->curves[suite->control];
    const ChartAxis ratio = {.label = view->ratio_label, .scale = SCALE_LOG};
    chart_panel(&chart, view->close_up_title, n, ratio.label ? ratio : time);
    for (size_t i = view->close_up_from; i < suite->contender_count; i++)
        add_curve(&chart, i, result->curves[i], ratio.label ? &control : NULL);
    chart_finish(&chart, view->caption);
    output_section(output, suite->title, headline_table(result, view));
}
