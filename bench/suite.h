/* What to time. A suite is one file in bench/suites and one row of the table in main.c. */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include "bench/growth.h"
#include "common/error.h"

#include <glib.h>
#include <stdbool.h>

/* One of the things that a suite compares. Its rows make one curve. */
typedef struct {
    const char *name;
    int variant; /* the suite's own way to tell them apart */
    unsigned threads;
    int64_t largest_n, largest_quick_n; /* 0 for all of the suite's sizes */

    const char *theory; /* how its time should grow; NULL for no fit */
    GrowthModel model;
    int64_t fit_from; /* below this n, fixed costs hide the law */

    int64_t smallest_n;
} Contender;

/* Our time ÷ a baseline's, at each n that both have. Indices are of the suite's contenders. */
typedef struct {
    const char *work;
    size_t ours, baseline;
} Ratio;

#define NO_CONTROL SIZE_MAX

typedef struct {
    const char *name;
    const char *title;
    bool by_default; /* otherwise it runs only when --suite names it */
    const Contender *contenders;
    size_t contender_count;   /* at most MOST_CONTENDERS */
    const char *const *specs; /* each contender's retry policy; may be NULL */
    size_t control; /* the contender whose code is not ours: it shows when the machine changes */
    const int64_t *sizes; /* rising */
    size_t size_count;
    int64_t (*find_size)(const Contender *contender); /* if not NULL, gives its only size */
    double job_s; /* if not 0, the time for each job's samples in a full run */

    /* Makes, outside the timing, the context of one job; NULL on failure. */
    void *(*prepare)(const Contender *contender, int64_t n, Error *error);
    bool (*run)(void *context, uint64_t calls); /* see Job */
    void (*release)(void *context);
    double (*count_events)(const void *context); /* in one call; may be NULL */

    const Ratio *ratios;
    size_t ratio_count;
    size_t control_twice; /* for two-thread ratios: the control's work on two threads at once */
} Suite;

extern const Suite word_suite;
extern const Suite big_suite;
extern const Suite retry_suite;
extern const Suite fleet_suite;
extern const Suite traffic_suite;
extern const Suite speed_suite;
extern const Suite huge_suite;
extern const Suite reach_suite;
extern const Suite montecarlo_suite;

enum { MOST_CONTENDERS = 12 };

#endif
