/* A finished run, as its main table and as a whole report. */
#ifndef BENCH_REPORT_RESULTS_H
#define BENCH_REPORT_RESULTS_H

#include "bench/report/output.h"
#include "bench/suite.h"

#define TIMINGS_FILE "timings.csv"

typedef struct {
    Suites suites;
    bool quick;
    Timings timings;
    Timings baseline; /* empty without --baseline */
    Table machine;
} Results;

Table results_table(const Results *results);

/* Fills an open report, ready to be published. */
void results_present(const Results *results, Output *output);

void results_free(Results *results);

#endif
