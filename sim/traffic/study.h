/* Every stack under every fault, over seeded runs, and what those runs say. */
#ifndef SIM_TRAFFIC_STUDY_H
#define SIM_TRAFFIC_STUDY_H

#include "sim/model/execution.h"
#include "sim/traffic/tally.h"

/*
 * simulation.c: one run. The seed and `run` fix the outcome, and give every stack the same
 * arrivals. `timeline` may be NULL. Every layer must give up in the end. Fails once over
 * MOST_UNDER_WAY are under way.
 */
bool traffic_simulate(const Traffic *traffic, uint64_t run, const Execution *execution,
                      TrafficTimeline *timeline, TrafficOutcome *outcome, Error *error);

enum { MOST_STACKS = 32, MOST_FAULTS = 16 };

typedef struct {
    Traffic traffic;
    TrafficTimeline timeline;              /* of the first run */
    Moments metrics[TRAFFIC_METRIC_COUNT]; /* over the runs in which each is defined */
    double probe[TRAFFIC_METRIC_COUNT];    /* one more run, which shows what the others may miss */
    double latest_lost;
    Moments lost_over[MOST_STACKS]; /* its `lost` less each earlier stack's, run by run */
} TrafficCase;

/* Free `cases` afterwards. They start as zero but for `traffic`, in traffic_case()'s order. */
typedef struct {
    size_t fault_count, stack_count;
    uint64_t runs;
    TrafficCase *cases;
    const char *faults[MOST_FAULTS], *stacks[MOST_STACKS]; /* as a user would type them */
    char labels[MOST_STACKS][256];                         /* the stacks', for people */
} TrafficStudy;

static inline TrafficCase *traffic_case(const TrafficStudy *study, size_t fault, size_t stack)
{
    return &study->cases[fault * study->stack_count + stack];
}

/* limits.c: refuses what cannot be judged or would not fit. Force lifts the limit on work. */
bool traffic_study_check(const TrafficStudy *study, bool force, Error *error);

bool traffic_study_run(TrafficStudy *study, const Execution *execution, Error *error);

/*
 * The mean and its 95% interval. All is NaN if some run left the metric undefined. Otherwise
 * `*why_none` is NULL, or says why there is no interval.
 */
Estimate traffic_estimate(const TrafficStudy *study, const TrafficCase *traffic_case,
                          TrafficMetric metric, const char **why_none);

#endif
