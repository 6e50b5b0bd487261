#include "sim/traffic/model.h"

#include "sim/model/distribution.h"
#include "sim/model/walk.h"

#include <math.h>

/* Under AWS's rules a request that succeeds earns back a retry's cost, and at most a fifth more. */
static const double AWS_RETRIES_A_REQUEST = 1.2;

const Traffic USUAL_TRAFFIC = {.clients = 100,
                               .rate = 1000,
                               .workers = 60,
                               .queue = 2000,
                               .latency = {.kind = &EXPONENTIAL, .parameters = {0.05}},
                               .warm_up = 10,
                               .fault_time = 60,
                               .horizon = 120};

Conditions traffic_conditions(const Traffic *traffic, bool during_fault)
{
    const Fault fault = during_fault ? traffic->fault : (Fault){FAULT_SLOW, 1};
    return (Conditions){.rate = traffic->rate * (fault.kind == FAULT_SURGE ? fault.size : 1),
                        .failure_rate =
                            fault.kind == FAULT_ERRORS ? fault.size : traffic->failure_rate,
                        .slowdown = fault.kind == FAULT_SLOW ? fault.size : 1,
                        .is_down = fault.kind == FAULT_DOWN};
}

double traffic_capacity(const Traffic *traffic)
{
    const double mean = recovery_partial_mean(&traffic->latency, 0, HUGE_VAL);
    return (double)traffic->workers / (mean * (1 + traffic->drag));
}

double traffic_timeout(const Traffic *traffic)
{
    int64_t limit_ns = FIBRETRY_NEVER;
    for (size_t i = 0; i < traffic->layer_count; i++)
        limit_ns = MIN(limit_ns, fibretry_attempt_limit(&traffic->layers[i], 0));
    return limit_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)limit_ns / NS_PER_SECOND;
}

double traffic_most_calls(const Traffic *traffic)
{
    const double requests =
        traffic->rate * (traffic->warm_up + traffic->fault_time + traffic->horizon);
    double calls = 1;
    for (size_t i = 0; i < traffic->layer_count; i++) {
        const fibretry_policy *layer = &traffic->layers[i];
        const double earned = layer->budget == FIBRETRY_BUDGET_NONE ? HUGE_VAL
                              : layer->budget == FIBRETRY_BUDGET_PERCENT
                                  ? layer->budget_percent / 100
                              : layer->budget == FIBRETRY_BUDGET_GRPC ? layer->token_ratio
                                                                      : AWS_RETRIES_A_REQUEST;
        const double bursts = layer->burst * (double)traffic->clients / (requests * calls);
        const double retries = policy_stalls(layer)
                                   ? (double)layer->retries
                                   : walk_retries_within(layer, FAILS_AT_ONCE, HUGE_VAL);
        calls *= 1 + fmin(retries, earned + bursts);
    }
    return calls;
}
