/* A run: its suites, their timings, and how those compare. bench/report shows them. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "bench/baseline.h"
#include "bench/suite.h"
#include "bench/work.h"
#include "common/report/table.h"

enum { MOST_SUITES = 16, MOST_FIGURES = 32 };

/* One of a suite's ratios, at one n. */
typedef struct {
    const Ratio *ratio;
    const Timing *ours, *baseline;
    Summary share;
    double control;     /* the time of two independent jobs at once ÷ one; NaN on one thread */
    bool is_unreliable; /* the control shows that the second core was not free */
} Figure;

typedef struct {
    const Suite *suite;
    Curve all;
    Curve curves[MOST_CONTENDERS]; /* by contender */
    Figure figures[MOST_FIGURES];
    size_t figure_count;
} SuiteResult;

typedef struct {
    double old_ns; /* NaN if the baseline has no such row */
    Change change;
} RowChange;

typedef struct {
    SuiteResult suites[MOST_SUITES];
    size_t suite_count;
    bool suites_named; /* by --suite */
    bool quick;
    Timings timings;
    Timings baseline; /* empty without --baseline */
    Works works;      /* empty without suite word or big */
    Table machine;
    RowChange *changes; /* one for each row of the timings */
    size_t change_counts[CHANGE_KINDS];
} Results;

/* NULL if the suite is not part of the run. */
const SuiteResult *results_find(const Results *results, const Suite *suite);

/* machine.c: what the timings depend on: processor, load, compiler. Take it before the run. */
Table machine_record(void);

/* run.c: times the suites, and fills the timings and curves. Fails if any timed answer is wrong. */
bool results_measure(Results *results, Error *error);

/* Then fills the figures and the changes. */
void results_compare(Results *results);

void results_free(Results *results);

#endif
