/* Our time ÷ a baseline's, against a target. */
#ifndef BENCH_REPORT_RATIOS_H
#define BENCH_REPORT_RATIOS_H

#include "bench/suite.h"

/* Indices are of the suite's contenders. It applies at each n that both have. */
typedef struct {
    const char *work;
    size_t ours, baseline;
    double target;
} Ratio;

typedef struct {
    const Ratio *ratios;
    size_t count;
    size_t one_job, two_jobs; /* the control for two threads: independent work, at once */
    const char *size_name;    /* "n =" or "trials:" */
    const char *caption;
} RatiosView;

void ratios_conclude(const Suite *suite, const Timings *timings, const RatiosView *view,
                     Text *verdict);

/* A table, SUITE-ratios.csv and a plot. */
void ratios_present(const Suite *suite, const Timings *timings, const RatiosView *view,
                    Output *output);

#endif
