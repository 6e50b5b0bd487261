/*
 * The simulator's inner loops, each over a batch of trials. Each is compiled for several
 * instruction sets, of which the loader picks the widest. Every version gives the same bits.
 */
#ifndef SIM_CLIENT_KERNELS_H
#define SIM_CLIENT_KERNELS_H

#include "sim/client/histogram.h"
#include "sim/client/schedule.h"
#include "sim/model/metric.h"

#include <stdalign.h>

/* Kernels round a count up to a multiple of LANES, so the entries up to there must be set. */
enum { BATCH = 256, LANES = 8 };

/* How each trial ended. */
typedef struct {
    alignas(64) double retries[BATCH]; /* 0 if it gave up */
    double delay_ns[BATCH];            /* the last gap between two starts */
    double lag_ns[BATCH];
} TrialResults;

/* Trials that take their delays one by one, all at the same retry. */
typedef struct {
    alignas(64) double left_ns[BATCH]; /* until recovery; a trial is over at or below zero */
    double retries[BATCH];
    double delay_ns[BATCH];
    uint64_t random[2][BATCH];
} ActiveTrials;

/* A delay is min(cap, low + floor(u (span + growth × the previous delay))), u uniform on [0, 1). */
typedef struct {
    double low_ns, span_ns, growth, cap_ns;
} DelayRule;

/* The padding keeps a trial's metrics in different sets of the cache. */
typedef struct {
    alignas(64) double of[METRIC_COUNT][BATCH + LANES];
} MetricValues;

typedef struct {
    /* Trial i gets the generator of a backoff seeded with `first_seed + i`. */
    void (*seed)(ActiveTrials *active, uint64_t first_seed, size_t count);

    /* Takes one retry for each trial that is not over, and returns how many still are not. */
    size_t (*step)(ActiveTrials *active, size_t count, DelayRule rule);

    /*
     * Gives each trial of a whole batch the table's first retry at or after its time, or else the
     * table's last. It passes every retry, of which there must be one.
     */
    void (*scan)(const Schedule *schedule, const double *times_ns, TrialResults *results);

    /* Continues, at a steady delay, the trials whose lag is still negative. */
    void (*coast)(TrialResults *results, double delay_ns, size_t count);

    void (*measure)(const TrialResults *results, MetricValues *values, size_t count);

    /* Of the values less `others`, or of the values themselves if that is NULL. */
    Moments (*summarise)(const double *values, const double *others, size_t count);
} Kernels;

/* A table, because Clang 14 cannot call a function with target_clones from another file. */
extern const Kernels KERNELS;

/*
 * Draws delays one by one, blips aside. Trial i has the jitter of the seed `first_seed + i`.
 * `steady_retry` is fibretry_steady_retry(), which is too slow to ask for each batch.
 */
void lockstep_run(const fibretry_policy *policy, uint64_t steady_retry, double attempt_time,
                  const double *times_ns, size_t count, uint64_t first_seed, TrialResults *results);

#endif
