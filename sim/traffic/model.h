/* Steady requests through layers of retries to one service. docs/traffic.md defines the model. */
#ifndef SIM_TRAFFIC_MODEL_H
#define SIM_TRAFFIC_MODEL_H

#include "fib/retry/fibretry.h"
#include "sim/model/recovery.h"

enum { MOST_STACK_LAYERS = 8, MOST_LAYER_CLIENTS = 1000000, MOST_UNDER_WAY = 10000000 };

typedef enum { FAULT_ERRORS, FAULT_SLOW, FAULT_DOWN, FAULT_SURGE } FaultKind;

typedef struct {
    FaultKind kind;
    double size; /* the chance of an error, or how many times slower or more often */
} Fault;

/* All that a run needs but its seed. Times are in seconds. */
typedef struct {
    fibretry_policy layers[MOST_STACK_LAYERS]; /* the outermost first */
    size_t layer_count;
    uint64_t clients; /* in each layer, each with its own budget and breaker */
    double rate;
    uint64_t workers, queue;
    Recovery latency; /* the distribution of service times */
    double drag;      /* they are all longer by this share, or shorter if it is negative */
    double failure_rate;
    bool cancels; /* all work below an attempt that times out */
    Fault fault;
    double warm_up, fault_time, horizon;
} Traffic;

/* The default study's settings, without its stacks and faults. */
extern const Traffic USUAL_TRAFFIC;
#define USUAL_RETRIES ":base=100ms,jitter=full,retries=3,timeout=1s"

/* What a fault can change. */
typedef struct {
    double rate, failure_rate, slowdown;
    bool is_down;
} Conditions;

Conditions traffic_conditions(const Traffic *traffic, bool during_fault);

/* Calls a second, without a fault. */
double traffic_capacity(const Traffic *traffic);

/* The shortest time that any layer gives a first attempt; infinite if none has a limit. */
double traffic_timeout(const Traffic *traffic);

/* Roughly the most calls a request, over a whole run in which every attempt fails at once. */
double traffic_most_calls(const Traffic *traffic);

typedef enum {
    TRAFFIC_SUCCESS,
    TRAFFIC_SUCCESS_AFTER,
    TRAFFIC_SUCCESS_BEFORE,
    TRAFFIC_LOST,
    TRAFFIC_AMPLIFICATION,
    TRAFFIC_LATENCY_P50,
    TRAFFIC_LATENCY_P99,
    TRAFFIC_COLLAPSED,
    TRAFFIC_RECOVERY,
    TRAFFIC_METRIC_COUNT
} TrafficMetric;

#endif
