/* Lines and points in a grid of panels under one legend, drawn by scripts/plots/chart.gp. */
#ifndef COMMON_REPORT_CHART_H
#define COMMON_REPORT_CHART_H

#include "common/report/chart_parts.h"

void chart_begin(Chart *chart, Report *report, const char *name, const char *title);

/* Returns the series' index. Past MOST_SERIES, points go undrawn. */
size_t chart_series(Chart *chart, const char *label, const char *colour, Style style);

/* Starts a panel, of at most MOST_PANELS. The points that follow go in it. */
Panel *chart_panel(Chart *chart, const char *title, ChartAxis x, ChartAxis y);

void chart_point(Chart *chart, size_t series, double x, double y);

/* Writes a sentence in the latest panel. An empty panel without one gets a general reason. */
void chart_note(Chart *chart, const char *note);

/* Draws it, puts it on the page, and frees it. The caption gains what the axes leave out. */
void chart_finish(Chart *chart, const char *caption);

#endif
