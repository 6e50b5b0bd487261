/* What a chart is made of. chart.h fills and draws one. */
#ifndef COMMON_REPORT_CHART_PARTS_H
#define COMMON_REPORT_CHART_PARTS_H

#include "common/report/caption.h"
#include "common/report/plot.h"

enum { MOST_SERIES = 72, MOST_PANELS = 36 };

typedef enum {
    SCALE_LINEAR,
    SCALE_SHARE, /* linear from 0% to 100% */
    SCALE_CLOCK, /* linear, of seconds */
    SCALE_LOG,
    SCALE_LOG_DURATION /* of seconds */
} Scale;

typedef struct {
    const char *label;
    Scale scale;
    double low, high; /* equal to fit the points */
} ChartAxis;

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
    Caption title, note;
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

#endif
