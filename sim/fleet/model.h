/* Many clients: the two models' parameters and metrics. docs/fleet.md defines them. */
#ifndef SIM_FLEET_MODEL_H
#define SIM_FLEET_MODEL_H

#include "fib/retry/fibretry.h"
#include "sim/fleet/timeline.h"
#include "sim/model/execution.h"
#include "sim/model/recovery.h"

#include <math.h>

/* Of first clients, and again of later arrivals that are trying at once. */
enum { MOST_LIVE_CLIENTS = 10000000 };

enum { MOST_WORKERS = 1000000000 };

typedef enum { MODEL_OUTAGE, MODEL_CONTENTION } FleetModel;

/* Times are in seconds. */
typedef struct {
    uint64_t workers, queue;
    double service_time;
    double timeout;      /* for a policy that has none of its own; infinite for none */
    double arrival_rate; /* new clients a second */
    double budget;       /* tokens for each client; NaN for no budget */
    double horizon;
    bool cancel_on_timeout; /* the server drops a call when its client leaves */
} Service;

/* The default study's. */
extern const Service USUAL_SERVICE;

static inline double service_capacity(const Service *service)
{
    return (double)service->workers / service->service_time;
}

/*
 * Sets the workers for this many calls a second, which is above 0. The service time bends to make
 * them whole: 30 a second at 50 ms is 2 workers at 67 ms.
 */
void service_set_capacity(Service *service, double capacity);

/* How long a client with this policy waits for its first call, by its timeout and max-time. */
double service_patience(const Service *service, const fibretry_policy *policy);

/* Whether the server ever works on a call that nobody waits for. */
static inline bool service_can_waste_work(const Service *service, const fibretry_policy *policy)
{
    return isfinite(service_patience(service, policy)) && !service->cancel_on_timeout;
}

typedef enum {
    FLEET_RETRIES,
    FLEET_LAG,
    FLEET_RECOVERED_50,
    FLEET_RECOVERED_99,
    FLEET_RECOVERED_ALL,
    FLEET_CALLS,
    FLEET_COMPLETION,
    FLEET_GAVE_UP,
    FLEET_UNFINISHED,
    FLEET_PEAK_LOAD,
    FLEET_WASTED_WORK,
    FLEET_COLLAPSED,
    FLEET_PEAK_LOAD_MAX, /* its estimate is the worst run's, not the mean */
    FLEET_METRIC_COUNT
} FleetMetric;

typedef struct {
    const char *name;
    bool in_model[2]; /* by FleetModel */
    bool is_share;
    const char *undefined_when; /* NULL if it never is */
} FleetMetricInfo;

extern const FleetMetricInfo FLEET_METRICS[FLEET_METRIC_COUNT];

/* One run of either model. */
typedef struct {
    const fibretry_policy *policy;
    uint64_t clients, number;
    const Execution *execution;

    /* The rest are for the outage model, whose policy must not repeat a zero delay without end. */
    const Service *service;
    uint64_t recovery_ns;
    Timeline *timeline; /* NULL for none */
} FleetRun;

typedef struct {
    double metrics[FLEET_METRIC_COUNT]; /* NaN where undefined */
    uint64_t events;                    /* calls, skipped retries, timeouts and completions */

    /* Of the outage model: every client that came, and what became of it. */
    uint64_t arrivals, succeeded, gave_up, still_trying;
} FleetOutcome;

/* The outage and the horizon must each be shorter: about 146 years. */
#define LONGEST_FLEET_TIME (LONGEST_NS / NS_PER_SECOND)

/* outage.c. Fails when more than MOST_LIVE_CLIENTS are trying at once. */
bool outage_run(const FleetRun *run, FleetOutcome *outcome, Error *error);

/* An attempt is four messages of about 10 ms, so a timeout of this or more never comes. */
#define LONGEST_CONTENTION_ATTEMPT_NS (100 * FIBRETRY_MILLISECOND)

/* contention.c */
FleetOutcome contention_run(const FleetRun *run);

#endif
