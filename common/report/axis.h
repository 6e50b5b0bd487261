/* Axes whose labels are round numbers and durations, not powers of ten. */
#ifndef COMMON_REPORT_AXIS_H
#define COMMON_REPORT_AXIS_H

#include <stddef.h>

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

#endif
