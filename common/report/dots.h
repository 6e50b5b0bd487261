/* Labelled rows, each with a value on a log axis, drawn by scripts/plots/dots.gp. */
#ifndef COMMON_REPORT_DOTS_H
#define COMMON_REPORT_DOTS_H

#include "common/moments.h"
#include "common/report/chart.h"

typedef struct {
    const char *label;
    const char *colour; /* NULL for a heading, which has no value */
    Estimate value;
    const char *note; /* may be NULL; follows the value */
} DotRow;

/* `scale` is SCALE_LOG or SCALE_LOG_DURATION. */
void dots_draw(Plot *plot, const DotRow *rows, size_t count, ChartAxis axis, const char *caption);

#endif
