/* Turns a run's requests and calls into its metrics, keeping nothing of those that have ended. */
#ifndef SIM_TRAFFIC_TALLY_H
#define SIM_TRAFFIC_TALLY_H

#include "sim/client/histogram.h"
#include "sim/traffic/model.h"

enum { TRAFFIC_SLOTS = 190 };

typedef enum { FLOW_REQUESTS, FLOW_CALLS, FLOW_SUCCESSES, FLOW_COUNT } Flow;

/* Events a second, in equal slots from the warm-up's start to the horizon. */
typedef struct {
    double rates[FLOW_COUNT][TRAFFIC_SLOTS];
} TrafficTimeline;

/* The requests that began in one span of time. */
typedef struct {
    uint64_t end_ns;
    uint64_t begun, succeeded, failed;
} Window;

typedef struct {
    uint64_t fault_ns, repair_ns, end_ns; /* the fault's start and end, and the horizon's end */

    /* The rest are private. */
    double failure_rate;
    uint64_t last_tenth_ns, recovered_ns, calls, calls_during;
    Window before, during, after, last_tenth, *latest;
    GQueue windows; /* those after the fault that are not yet added to `after` */
    Histogram *latencies;
    Moments latency_range;
    TrafficTimeline *timeline;
} Tally;

/* `timeline` starts at zero, or is NULL. The tally must not move afterwards. */
void tally_start(Tally *tally, const Traffic *traffic, TrafficTimeline *timeline);

/* A request begins, before end_ns. Hand its window back when it ends. */
Window *tally_begin(Tally *tally, uint64_t now_ns);
void tally_end(Tally *tally, Window *window, uint64_t begun_ns, uint64_t now_ns, bool succeeded);

/* A call is sent to the service, which may refuse it. */
void tally_call(Tally *tally, uint64_t now_ns);

typedef struct {
    double metrics[TRAFFIC_METRIC_COUNT]; /* NaN where undefined */
    uint64_t requests, calls;             /* in the whole run */
} TrafficOutcome;

/* Frees the tally too. */
TrafficOutcome tally_finish(Tally *tally);

static inline bool tally_in_fault(const Tally *tally, uint64_t now_ns)
{
    return now_ns - tally->fault_ns < tally->repair_ns - tally->fault_ns;
}

#endif
