/* A suite's time against n: a plot with a close-up, and then a table at a few sizes. */
#ifndef BENCH_REPORT_CURVES_H
#define BENCH_REPORT_CURVES_H

#include "bench/report/output.h"
#include "bench/results.h"

typedef struct {
    const int64_t *headline_sizes;
    size_t headline_count;
    bool logarithmic_n;
    const char *n_label;     /* NULL for "Index n" */
    size_t close_up_from;    /* the close-up has this contender and those after it */
    const char *ratio_label; /* if not NULL, the close-up shows multiples of the control's time */
    const char *close_up_title;
    const char *caption;
} CurvesView;

void curves_present(const SuiteResult *result, const CurvesView *view, Output *output);

#endif
