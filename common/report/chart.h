/* Lines and points in a grid of panels under one legend, drawn by scripts/plots/chart.gp. */
#ifndef COMMON_REPORT_CHART_H
#define COMMON_REPORT_CHART_H

#include "common/report/caption.h"
#include "common/report/plot.h"

enum { MOST_SERIES = 72, MOST_PANELS = 36 };

/* chart.gp knows these by number. */
typedef enum {
    STYLE_BAND, /* a pale fill; give the points of one edge, then those of the other backwards */
    STYLE_LINE,
    STYLE_DASHED,
    STYLE_AREA,
    STYLE_DOT,
    STYLE_RING,
    STYLE_BEADS /* a line with dots */
} Style;

typedef struct {
    Caption label; /* empty to stay out of the legend */
    const char *colour;
    Style style;
} Series;

typedef struct {
    Caption title;
    ChartAxis x, y;
    double mark_x; /* a labelled vertical line, unless `mark` is NULL */
    const char *mark;
} Panel;

typedef struct {
    size_t panel, series;
    double x, y;
} ChartPoint;

typedef struct {
    Plot plot;
    size_t columns;     /* 0 to choose by the number of panels */
    size_t most_x_tics; /* likewise */
    Series series[MOST_SERIES];
    size_t series_count;
    Panel panels[MOST_PANELS];
    size_t panel_count;
    GArray *points; /* of ChartPoint */
} Chart;

void chart_begin(Chart *chart, Report *report, const char *name, const char *title);

/* Returns the series' index. Past MOST_SERIES, points go undrawn. */
size_t chart_series(Chart *chart, const char *label, const char *colour, Style style);

/* Starts a panel, of at most MOST_PANELS. The points that follow go in it. */
Panel *chart_panel(Chart *chart, const char *title, ChartAxis x, ChartAxis y);

void chart_point(Chart *chart, size_t series, double x, double y);

/* Draws it, puts it on the page, and frees it. The caption gains what the axes leave out. */
void chart_finish(Chart *chart, const char *caption);

typedef struct {
    const char *label;
    const char *colour; /* NULL for a heading, which has no value */
    Estimate value;
    const char *note; /* may be NULL; follows the value */
} DotRow;

/* Labelled rows, each with a value on an axis of SCALE_LOG or SCALE_LOG_DURATION. */
void dots_draw(Plot *plot, const DotRow *rows, size_t count, ChartAxis axis, const char *caption);

#endif
