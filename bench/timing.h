/* The benchmark's results: one row for each thing timed. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "common/units.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SAMPLES = 128 };

typedef struct {
    double median;
    double low, high; /* the median's 95% bootstrap interval; of one sample, that sample */
    size_t samples;
    size_t outliers; /* outside Tukey's fences: counted, never dropped */
} Summary;

/* Summarises 1 to MAX_SAMPLES values. The same values always give the same summary. */
Summary summarise(const double *values, size_t count);

enum { NAME_SIZE = 64, FULL_ROUNDS = 41 };

typedef struct {
    char suite[NAME_SIZE];
    char algorithm[NAME_SIZE];
    int64_t n;
    unsigned threads;
    Summary ns;                   /* for one call */
    uint64_t batch;               /* calls in one sample */
    double round_ns[FULL_ROUNDS]; /* 0 for a round that it sat out, and in a baseline */
    double events;                /* in one call, if its suite counts them */
    double stretch; /* wall time ÷ processor time: above 1 it waited for a core; 0 in a baseline */
} Timing;

/* Starts zeroed. Free `rows` with g_free(). */
typedef struct {
    Timing *rows;
    size_t count;
} Timings;

/* Consecutive rows of some Timings: usually those of one contender, in rising n. */
typedef struct {
    const Timing *rows;
    size_t count;
} Curve;

/* The row with the same suite, algorithm, n and threads, or NULL. */
const Timing *timings_find(const Timings *timings, const Timing *like);

/* The row for n, or NULL. */
const Timing *curve_find(Curve curve, int64_t n);

/*
 * One row's time ÷ another's from the same run, round by round, so that the machine's drift
 * cancels. A round that `baseline` sat out uses its nearest.
 */
Summary timing_ratio(const Timing *row, const Timing *baseline);

/* Whether its interval is wider than a fifth of its median. */
bool timing_is_loose(const Timing *row);

/* More loose rows than this mean a busy machine. */
#define NOISY_SHARE 0.1

Label show_ns(double ns);

#endif
