/* Robust summaries of timing samples. */
#ifndef BENCH_STATISTICS_H
#define BENCH_STATISTICS_H

#include <stddef.h>

enum { MAX_SAMPLES = 128 };

typedef struct {
    double median;
    double low, high; /* the median's 95% bootstrap interval; of one sample, that sample */
    size_t samples;
    size_t outliers; /* outside Tukey's fences: counted, never dropped */
} Summary;

/* Summarises 1 to MAX_SAMPLES values. The same values always give the same summary. */
Summary summarise(const double *values, size_t count);

#endif
