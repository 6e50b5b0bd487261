#include "common/report/chart.h"

#include "common/report/caption.h"
#include "common/report/omissions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In pixels. */
enum { HEADING_HEIGHT = 52, LEGEND_ROW = 22, LEGEND_SAMPLE = 36, LEGEND_GAP = 26, LETTER = 8 };

/* In letters. A row of panels shares its room for titles. */
enum { WIDEST_LEGEND = 54, TITLE_ROOM = 105, NOTE_ROOM = 96 };
enum { NOTE_LINES = 6 }; /* as in chart.gp */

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

void chart_note(Chart *chart, const char *note)
{
    if (chart->panel_count > 0)
        chart->panels[chart->panel_count - 1].note = label_fit(note, sizeof(Caption));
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
        if (point->panel == index && scale_can_show(point->x, panel->x.scale) &&
            scale_can_show(point->y, panel->y.scale)) {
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

static void write_axis(Chart *chart, size_t index, const char *name, size_t most_tics,
                       bool is_empty)
{
    const ChartAxis axis = fitted_axis(chart, index, name[0] == 'x');
    char variable[32];
    snprintf(variable, sizeof variable, "%s_label", name);
    plot_string_at(&chart->plot, variable, index, axis.label);

    snprintf(variable, sizeof variable, "%s_axis[%zu]", name, index + 1);
    char command[256];
    if (is_empty) {
        plot_blank_axis(&chart->plot, variable, name);
    } else if (axis.scale == SCALE_LOG) {
        plot_number_axis(&chart->plot, variable, name, axis.low, axis.high, most_tics);
    } else if (axis.scale == SCALE_LOG_DURATION) {
        plot_duration_axis(&chart->plot, variable, name, axis.low, axis.high, most_tics);
    } else if (axis.scale == SCALE_CLOCK) {
        plot_clock_axis(&chart->plot, variable, name, axis.low, axis.high, most_tics - 1);
    } else if (axis.scale == SCALE_SHARE) {
        snprintf(command, sizeof command,
                 "set %srange [0:1.02]; set %stics ('0%%%%' 0, '25%%%%' .25, '50%%%%' .5, "
                 "'75%%%%' .75, '100%%%%' 1)",
                 name, name);
        plot_string(&chart->plot, variable, command);
    } else {
        plot_linear_axis(&chart->plot, variable, name, axis.low, axis.high, most_tics);
    }
}

/* Breaks it into lines at spaces. */
static void write_note(Plot *plot, size_t panel, const char *note, size_t width)
{
    for (size_t line = 0; line < NOTE_LINES; line++) {
        size_t length = strlen(note);
        for (size_t i = length;
             line + 1 < NOTE_LINES && i > 0 && display_width(note, length) > width; i--)
            length = note[i] == ' ' ? i : length;
        Caption text;
        snprintf(text.text, sizeof text.text, "%.*s", (int)length, note);
        plot_string_at(plot, "note", panel * NOTE_LINES + line, label_fit(text.text, width).text);
        note += length + (note[length] == ' ');
    }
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

static void write_panels(Chart *chart, size_t columns)
{
    Plot *plot = &chart->plot;
    const size_t x_tics = columns > 2 ? 5 : 12 / columns;
    static const char *const arrays[] = {"panel_title", "x_label", "x_axis", "y_label",
                                         "y_axis",      "mark",    "mark_x", "note_y"};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        plot_array(plot, arrays[i], chart->panel_count);
    plot_array(plot, "note", chart->panel_count * NOTE_LINES);
    for (size_t i = 0; i < chart->panel_count; i++) {
        const Panel *panel = &chart->panels[i];
        const char *why_empty = omissions_why_empty(chart, i);
        const bool is_empty = why_empty != NULL;
        write_note(plot, i, is_empty && !*panel->note.text ? why_empty : panel->note.text,
                   NOTE_ROOM / columns);
        plot_number_at(plot, "note_y", i, is_empty ? 0.62 : 0.95);
        plot_string_at(plot, "panel_title", i, panel->title.text);
        plot_string_at(plot, "mark", i, panel->mark && !is_empty ? panel->mark : "");
        plot_number_at(plot, "mark_x", i, panel->mark_x);
        write_axis(chart, i, "x", chart->most_x_tics ? chart->most_x_tics : x_tics, is_empty);
        write_axis(chart, i, "y", columns > 2 ? 6 : 9, is_empty);
    }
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
    static const char *const arrays[] = {"legend", "legend_x", "legend_y", "colour", "look"};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        plot_array(plot, arrays[i], chart->series_count);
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
            const bool drawable = scale_can_show(point->x, chart->panels[panel].x.scale) &&
                                  scale_can_show(point->y, chart->panels[panel].y.scale);
            PLOT_ROW(&chart->plot, drawable ? point->x : 1, drawable ? point->y : (double)NAN);
            rows++;
        }
        if (rows == 0) /* gnuplot would not count an empty block */
            PLOT_ROW(&chart->plot, 1, NAN);
    }
}

void chart_finish(Chart *chart, const char *caption)
{
    static const int row_heights[] = {0, 470, 360, 280}; /* pixels, by number of columns */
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
    const int row_height = rows > 2 && columns > 2 ? 240 : row_heights[columns];

    Plot *plot = &chart->plot;
    fit_labels(chart, columns);
    const int top = write_series(chart);
    write_panels(chart, columns);
    write_points(chart);
    bool has_titles = false;
    for (size_t i = 0; i < chart->panel_count; i++)
        has_titles |= *chart->panels[i].title.text != '\0';
    plot_number(plot, "title_height", has_titles ? 30 : 10);
    plot_number(plot, "top", top);
    plot_number(plot, "across", (double)columns);
    plot_number(plot, "row_height", row_height);
    plot->height = top + row_height * (int)rows;
    g_autoptr(GString) whole_caption = g_string_new(caption);
    omissions_describe(whole_caption, chart);
    plot_finish(plot, "chart.gp", whole_caption->str);
    g_array_unref(chart->points);
}
