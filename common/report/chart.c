#include "common/report/chart.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In pixels. */
enum { HEADING_HEIGHT = 52, LEGEND_ROW = 22, LEGEND_SAMPLE = 36, LEGEND_GAP = 26, LETTER = 8 };

/* In letters. A row of panels shares its room for titles. */
enum { WIDEST_LEGEND = 54, TITLE_ROOM = 105 };

/* By the number of columns. */
static const int ROW_HEIGHTS[] = {0, 470, 360, 280};
static const size_t X_TICS[] = {0, 12, 6, 5};

/* The share of a fitted axis that is left clear beyond the points. */
static const double LINEAR_MARGIN = 0.05;
static const double LOG_MARGIN = 0.04;

void chart_begin(Chart *chart, Report *report, const char *name, const char *title)
{
    *chart = (Chart){.plot = plot_begin(report, name, title),
                     .points = g_array_new(false, false, sizeof(ChartPoint))};
}

size_t chart_series(Chart *chart, const char *label, const char *colour, Style style)
{
    if (chart->series_count == MOST_SERIES)
        return MOST_SERIES;
    chart->series[chart->series_count] = (Series){label_fit(label, sizeof(Caption)), colour, style};
    return chart->series_count++;
}

Panel *chart_panel(Chart *chart, const char *title, ChartAxis x, ChartAxis y)
{
    chart->panel_count += chart->panel_count < MOST_PANELS;
    Panel *panel = &chart->panels[chart->panel_count - 1];
    *panel = (Panel){.title = label_fit(title, sizeof(Caption)), .x = x, .y = y};
    return panel;
}

void chart_point(Chart *chart, size_t series, double x, double y)
{
    const ChartPoint point = {chart->panel_count - 1, series, x, y};
    g_array_append_val(chart->points, point);
}

static const double ROUNDING = 1e-6; /* of an axis's end: a point this near to it is on it */

static bool scale_can_show(double value, Scale scale)
{
    return isfinite(value) && (value > 0 || scale < SCALE_LOG);
}

static bool is_on(ChartAxis axis, double value)
{
    return scale_can_show(value, axis.scale) &&
           (axis.low >= axis.high || (value <= axis.high + ROUNDING * fabs(axis.high) &&
                                      value >= axis.low - ROUNDING * fabs(axis.low)));
}

/* The panel's points that lie on its axes, or those that do not. An unknown one is just a gap. */
static size_t count_points(const Chart *chart, size_t index, bool on_axes)
{
    const Panel *panel = &chart->panels[index];
    size_t count = 0;
    for (size_t i = 0; i < chart->points->len; i++) {
        const ChartPoint *point = &g_array_index(chart->points, ChartPoint, i);
        count += point->panel == index && !isnan(point->x) && !isnan(point->y) &&
                 (is_on(panel->x, point->x) && is_on(panel->y, point->y)) == on_axes;
    }
    return count;
}

static bool can_draw(const Panel *panel, const ChartPoint *point)
{
    return scale_can_show(point->x, panel->x.scale) && scale_can_show(point->y, panel->y.scale);
}

static ChartAxis fitted_axis(const Chart *chart, size_t index, bool is_x)
{
    const Panel *panel = &chart->panels[index];
    ChartAxis axis = is_x ? panel->x : panel->y;
    if (axis.low < axis.high)
        return axis;
    axis.low = axis.scale < SCALE_LOG ? 0 : HUGE_VAL;
    axis.high = 0;
    for (size_t i = 0; i < chart->points->len; i++) {
        const ChartPoint *point = &g_array_index(chart->points, ChartPoint, i);
        if (point->panel == index && can_draw(panel, point)) {
            axis.low = fmin(axis.low, is_x ? point->x : point->y);
            axis.high = fmax(axis.high, is_x ? point->x : point->y);
        }
    }
    if (axis.scale < SCALE_LOG) {
        axis.high =
            axis.high > axis.low + 1e-6 ? axis.high + LINEAR_MARGIN * (axis.high - axis.low) : 1;
    } else if (axis.high > 0) {
        const double margin = pow(axis.high / axis.low, LOG_MARGIN);
        axis.low /= margin;
        axis.high *= margin;
    }
    return axis;
}

/* In panels. A title is centred on its own, and spreads evenly if it has the row to itself. */
static size_t title_span(const Chart *chart, size_t index, size_t columns)
{
    const size_t left = index % columns;
    const size_t right = columns - 1 - left;
    for (size_t i = index - left; i <= index + right && i < chart->panel_count; i++)
        if (i != index && *chart->panels[i].title.text)
            return 1;
    return 1 + 2 * (left < right ? left : right);
}

static void fit_labels(Chart *chart, size_t columns)
{
    char *labels[MOST_SERIES + MOST_PANELS] = {0};
    for (size_t i = 0; i < chart->series_count; i++)
        labels[i] = chart->series[i].label.text;
    labels_fit(labels, chart->series_count, WIDEST_LEGEND);
    size_t span = columns;
    for (size_t i = 0; i < chart->panel_count; i++) {
        labels[i] = chart->panels[i].title.text;
        if (*labels[i] && title_span(chart, i, columns) < span)
            span = title_span(chart, i, columns);
    }
    labels_fit(labels, chart->panel_count, TITLE_ROOM * span / columns);
}

static void write_panel(Chart *chart, size_t index, size_t columns)
{
    Plot *plot = &chart->plot;
    const Panel *panel = &chart->panels[index];
    const bool is_empty = count_points(chart, index, true) == 0;
    ChartAxis x = fitted_axis(chart, index, true);
    ChartAxis y = fitted_axis(chart, index, false);
    if (is_empty)
        x.scale = y.scale = SCALE_BLANK;
    const size_t x_tics = chart->most_x_tics ? chart->most_x_tics : X_TICS[columns];
    const size_t y_tics = columns > 2 ? 6 : 9;
    /* A duration's label is wider than a number's. */
    g_autofree char *x_axis = axis_command("x", x, x_tics - (x.scale == SCALE_CLOCK));
    g_autofree char *y_axis = axis_command("y", y, y_tics - (y.scale == SCALE_CLOCK));
    plot_string_at(plot, "panel_title", index, panel->title.text);
    plot_string_at(plot, "x_label", index, x.label);
    plot_string_at(plot, "x_axis", index, x_axis);
    plot_string_at(plot, "y_label", index, y.label);
    plot_string_at(plot, "y_axis", index, y_axis);
    plot_string_at(plot, "mark", index, panel->mark && !is_empty ? panel->mark : "");
    plot_number_at(plot, "mark_x", index, panel->mark_x);
    plot_number_at(plot, "is_empty", index, is_empty);
}

static int legend_width(const Series *series)
{
    const size_t letters = display_width(series->label.text, strlen(series->label.text));
    return letters > 0 ? LEGEND_SAMPLE + LETTER * (int)letters + LEGEND_GAP : 0;
}

/* Lays the legend out in centred rows, and returns where it ends. */
static int write_series(Chart *chart)
{
    Plot *plot = &chart->plot;
    plot_arrays(plot, "legend legend_x legend_y colour look", chart->series_count);
    int total = 0;
    for (size_t i = 0; i < chart->series_count; i++)
        total += legend_width(&chart->series[i]);
    const int even_width = total / (1 + total / PLOT_WIDTH);

    int y = HEADING_HEIGHT;
    for (size_t i = 0, end = 0; i < chart->series_count; y += LEGEND_ROW) {
        int width = legend_width(&chart->series[end++]);
        for (; end < chart->series_count; end++) {
            const int next = legend_width(&chart->series[end]);
            if (next > 0 && (width + next > PLOT_WIDTH || width + next / 2 > even_width))
                break;
            width += next;
        }
        for (int x = (PLOT_WIDTH - width + LEGEND_GAP) / 2; i < end; i++) {
            plot_string_at(plot, "legend", i, chart->series[i].label.text);
            plot_number_at(plot, "legend_x", i, x);
            plot_number_at(plot, "legend_y", i, y);
            plot_string_at(plot, "colour", i, chart->series[i].colour);
            plot_number_at(plot, "look", i, chart->series[i].style);
            x += legend_width(&chart->series[i]);
        }
    }
    return y;
}

static void write_points(Chart *chart)
{
    for (size_t block = 0; block < chart->panel_count * chart->series_count; block++) {
        const size_t panel = block / chart->series_count;
        const size_t series = block % chart->series_count;
        char comment[64];
        snprintf(comment, sizeof comment, "panel %zu, series %zu: x y", panel + 1, series + 1);
        plot_block(&chart->plot, comment);
        size_t rows = 0;
        for (size_t i = 0; i < chart->points->len; i++) {
            const ChartPoint *point = &g_array_index(chart->points, ChartPoint, i);
            if (point->panel != panel || point->series != series)
                continue;
            const bool drawable = can_draw(&chart->panels[panel], point);
            PLOT_ROW(&chart->plot, drawable ? point->x : 1, drawable ? point->y : (double)NAN);
            rows++;
        }
        if (rows == 0) /* gnuplot would not count an empty block */
            PLOT_ROW(&chart->plot, 1, NAN);
    }
}

void chart_finish(Chart *chart, const char *caption)
{
    if (chart->panel_count == 0)
        chart_panel(chart, "", (ChartAxis){.label = ""}, (ChartAxis){.label = ""});
    if (chart->series_count == 0)
        chart_series(chart, "", plot_colour(0), STYLE_LINE);
    size_t columns = chart->columns;
    if (columns == 0)
        columns = chart->panel_count == 2 || chart->panel_count == 4 ? 2 : 3;
    if (chart->panel_count <= 1)
        columns = 1;
    const size_t rows = (chart->panel_count + columns - 1) / columns;
    const int row_height = rows > 2 && columns > 2 ? 240 : ROW_HEIGHTS[columns];

    Plot *plot = &chart->plot;
    fit_labels(chart, columns);
    const int top = write_series(chart);
    write_points(chart);
    bool has_titles = false;
    size_t left_out = 0;
    plot_arrays(plot, "panel_title x_label x_axis y_label y_axis mark mark_x is_empty",
                chart->panel_count);
    for (size_t i = 0; i < chart->panel_count; i++) {
        write_panel(chart, i, columns);
        left_out += count_points(chart, i, false);
        has_titles |= *chart->panels[i].title.text != '\0';
    }
    plot_number(plot, "title_height", has_titles ? 30 : 10);
    plot_number(plot, "top", top);
    plot_number(plot, "across", (double)columns);
    plot_number(plot, "row_height", row_height);
    plot->height = top + row_height * (int)rows;
    g_autofree char *whole = g_strconcat(
        caption, left_out > 0 ? " Values that the axes cannot show are left out." : "", NULL);
    plot_finish(plot, "chart.gp", whole);
    g_array_unref(chart->points);
}
