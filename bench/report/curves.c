#include "bench/report/curves.h"

#include "bench/report/output.h"
#include "common/report/plot.h"

#include <math.h>

enum { BLACK = 6 };

typedef struct {
    double low, high;
} Range;

typedef struct {
    Range n, seconds, close_up;
} Extent;

static void widen(Range *range, double low, double high)
{
    *range = (Range){fmin(range->low, low), fmax(range->high, high)};
}

static Table headline_table(const Suite *suite, const Timings *timings, const CurvesView *view)
{
    Text header = {0};
    text_add(&header, "n");
    for (size_t i = 0; i < suite->contender_count; i++)
        text_format(&header, ",>%s", suite->contenders[i].name);
    Table table = table_make(text_string(&header));
    text_free(&header);

    for (size_t size = 0; size < view->headline_count; size++) {
        const int64_t n = view->headline_sizes[size];
        table_text(&table, show_number((double)n).text);
        for (size_t i = 0; i < suite->contender_count; i++) {
            const Timing *row = curve_find(suite_curve(suite, i, timings), n);
            table_text(&table, show_ns(row ? row->ns.median : (double)NAN).text);
        }
    }
    return table;
}

/* What the close-up divides a time at n by. */
static double close_up_unit_ns(const CurvesView *view, Curve control, int64_t n)
{
    if (!view->close_up_is_relative)
        return 1e9;
    const Timing *row = curve_find(control, n);
    return row ? row->ns.median : (double)NAN;
}

static Extent add_curves(Plot *plot, const Suite *suite, const Timings *timings,
                         const CurvesView *view)
{
    const Range empty = {INFINITY, 0};
    Extent extent = {empty, empty, empty};
    const Curve control = suite_curve(suite, suite->control, timings);
    plot_number(plot, "curves", (double)suite->contender_count);
    plot_array(plot, "names", suite->contender_count);
    plot_array(plot, "colours", suite->contender_count);
    for (size_t i = 0; i < suite->contender_count; i++) {
        plot_string_at(plot, "names", i, suite->contenders[i].name);
        plot_string_at(plot, "colours", i, plot_colour(i == suite->control ? BLACK : i));
        plot_block(plot, "n median_s low_s high_s close_up_median close_up_low close_up_high");
        const Curve curve = suite_curve(suite, i, timings);
        for (size_t j = 0; j < curve.count; j++) {
            const double n = (double)curve.rows[j].n;
            const Summary ns = curve.rows[j].ns;
            const double unit = close_up_unit_ns(view, control, curve.rows[j].n);
            PLOT_ROW(plot, n, ns.median / 1e9, ns.low / 1e9, ns.high / 1e9, ns.median / unit,
                     ns.low / unit, ns.high / unit);
            widen(&extent.n, n, n);
            widen(&extent.seconds, ns.low / 1e9, ns.high / 1e9);
            if (i >= view->close_up_from)
                widen(&extent.close_up, ns.low / unit, ns.high / unit);
        }
    }
    return extent;
}

static void add_axes(Plot *plot, const CurvesView *view, Extent extent)
{
    plot_number(plot, "logarithmic_n", view->logarithmic_n);
    plot_string(plot, "n_label", view->n_label ? view->n_label : "Index n");
    plot_number(plot, "last_n", extent.n.high);
    plot_duration_axis(plot, "time_axis", "y", extent.seconds.low / 2, extent.seconds.high * 2, 12);
    (view->close_up_is_relative ? plot_number_axis : plot_duration_axis)(
        plot, "close_up_axis", "y", extent.close_up.low / 1.25, extent.close_up.high * 1.25, 10);
}

void curves_present(const Suite *suite, const Timings *timings, const CurvesView *view,
                    Output *output)
{
    output_section(output, suite->title, headline_table(suite, timings, view));

    Plot plot = plot_begin(&output->report, suite->name, suite->title);
    add_axes(&plot, view, add_curves(&plot, suite, timings, view));
    plot_number(&plot, "control", (double)suite->control + 1);
    plot_number(&plot, "close_up_from", (double)view->close_up_from + 1);
    plot_number(&plot, "close_up_is_relative", view->close_up_is_relative);
    plot_string(&plot, "close_up_title", view->close_up_title);
    plot_finish(&plot, "bench-curves.gp", view->caption);
}
