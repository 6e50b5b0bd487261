/* A finished run: its timings and what follows from them. bench/report only shows these. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "bench/baseline.h"
#include "bench/suite.h"
#include "bench/work.h"
#include "common/report/table.h"

enum { MOST_FIGURES = 32 };

/* One of a suite's ratios, at one n. */
typedef struct {
    const Ratio *ratio;
    const Timing *ours, *baseline;
    Summary share;
    double control;     /* the time of two independent jobs at once ÷ one; NaN on one thread */
    bool is_unreliable; /* the control shows that the second core was not free */
} Figure;

/* Indices are of the suite's contenders. */
typedef struct {
    const Suite *suite;
    Curve curves[MOST_CONTENDERS];
    bool has_growth[MOST_CONTENDERS];
    Growth growths[MOST_CONTENDERS];
    bool overtakes[MOST_CONTENDERS][MOST_CONTENDERS]; /* [challenger][leader] */
    Crossover crossovers[MOST_CONTENDERS][MOST_CONTENDERS];
    Figure figures[MOST_FIGURES];
    size_t figure_count;
} SuiteResult;

typedef struct {
    double old_ns; /* NaN if the baseline has no such row */
    Change change;
} RowChange;

typedef struct {
    Suites suites;
    bool suites_named; /* by --suite */
    bool quick;
    Timings timings;
    Timings baseline; /* empty without --baseline */
    Works works;      /* empty without suite word or big */
    Table machine;
    SuiteResult *by_suite;
    RowChange *changes; /* one for each row of the timings */
    size_t change_counts[CHANGE_KINDS];
} Results;

/* Fills `by_suite` and the changes. They point into the timings, so add no more of those. */
void results_analyse(Results *results);

void results_free(Results *results);

#endif
