/* What got faster or slower than a baseline. */
#ifndef BENCH_REPORT_CHANGES_H
#define BENCH_REPORT_CHANGES_H

#include "bench/baseline.h"
#include "bench/suite.h"
#include "common/table.h"

typedef struct {
    const Suites *suites;
    const Timings *baseline, *timings;
    double drifts[MOST_SUITES];
} Changes;

/* The arguments must outlast the result. */
Changes changes_find(const Suites *suites, const Timings *baseline, const Timings *timings);

/* The CSV cells baseline_ns, baseline_ratio and change, for one row of the timings. */
void changes_add_cells(const Changes *changes, const Timing *now, Table *table);

void changes_conclude(const Changes *changes, Text *verdict);
void changes_present(const Changes *changes, Output *output);

#endif
