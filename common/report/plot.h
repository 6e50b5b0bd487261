/*
 * One plot of a report: NAME.gp, NAME.dat, NAME.png and NAME.svg, and a figure on the page.
 * The script is the variables set here, then scripts/plots/style.gp and the plot's own template.
 * Users' text travels in quoted variables; the data file, `data` to a template, has numbers only.
 */
#ifndef COMMON_REPORT_PLOT_H
#define COMMON_REPORT_PLOT_H

#include "common/report/report.h"

typedef enum {
    SCALE_LINEAR,
    SCALE_SHARE,       /* linear from 0% to 100% */
    SCALE_CLOCK,       /* linear, of seconds */
    SCALE_BLANK,       /* for a plot with nothing on it, where numbers would mean nothing */
    SCALE_LOG,         /* this and the next are logarithmic */
    SCALE_LOG_DURATION /* of seconds */
} Scale;

typedef struct {
    const char *label;
    Scale scale;
    double low, high; /* in a chart, equal to fit the points */
} ChartAxis;

/* The command that sets up axis `name`, "x" or "y", for a template to `eval`. g_free() it. */
char *axis_command(const char *name, ChartAxis axis, size_t most_tics);

enum { PLOT_WIDTH = 1000, PLOT_HEIGHT = 560 }; /* CSS pixels; the PNG has twice as many */

typedef struct {
    Report *report;
    const char *name;
    const char *title; /* `heading` to a template */
    int height;
    GString *variables;
    GString *data;
} Plot;

Plot plot_begin(Report *report, const char *name, const char *title);

void plot_number(Plot *plot, const char *variable, double value);
void plot_string(Plot *plot, const char *variable, const char *value);

/* Declares gnuplot arrays, "a b c", and sets items. `index` counts from 0 here and 1 there. */
void plot_arrays(Plot *plot, const char *variables, size_t count);
void plot_number_at(Plot *plot, const char *variable, size_t index, double value);
void plot_string_at(Plot *plot, const char *variable, size_t index, const char *value);

/* Starts the next `index` of the data file; `columns` is a comment that names them. */
void plot_block(Plot *plot, const char *columns);

/* A row of the data. A value that is not finite becomes NaN, which gnuplot skips. */
void plot_row(Plot *plot, const double *values, size_t count);
#define PLOT_ROW(plot, ...)                                                                        \
    plot_row(plot, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

/* Draws it with scripts/plots/TEMPLATE_NAME, puts it on the page, and frees it. */
void plot_finish(Plot *plot, const char *template_name, const char *caption);

/* "#rrggbb", safe for colour-blind readers: Okabe and Ito's palette, then Paul Tol's. */
enum { PLOT_COLOURS = 17, PLOT_BLACK = 6 };
const char *plot_colour(size_t index);

#endif
