/* A finished run, as its main table and as a whole report. */
#ifndef BENCH_REPORT_PAGE_H
#define BENCH_REPORT_PAGE_H

#include "bench/report/output.h"
#include "bench/results.h"

#define TIMINGS_FILE "timings.csv"

Table page_timings_table(const Results *results);

/* Fills an open report, ready to be published. */
void page_present(const Results *results, Output *output);

#endif
