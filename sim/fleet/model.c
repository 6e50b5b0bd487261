#include "sim/fleet/model.h"

const Service USUAL_SERVICE = {.workers = 50,
                               .queue = 10000,
                               .service_time = 0.05,
                               .timeout = 1,
                               .arrival_rate = 10,
                               .budget = NAN,
                               .horizon = 900};

void service_set_capacity(Service *service, double capacity)
{
    const double workers = fmin(fmax(round(capacity * service->service_time), 1), MOST_WORKERS);
    service->workers = (uint64_t)workers;
    service->service_time = workers / capacity;
}

double service_patience(const Service *service, const fibretry_policy *policy)
{
    const int64_t own_ns = fibretry_attempt_limit(policy, 0);
    const double own = own_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)own_ns / NS_PER_SECOND;
    return policy->timeout_ns == FIBRETRY_NEVER ? fmin(own, service->timeout) : own;
}

const FleetMetricInfo FLEET_METRICS[FLEET_METRIC_COUNT] = {
    [FLEET_RETRIES] = {"retries", {true, false}, false, "no client succeeded"},
    [FLEET_LAG] = {"lag", {true, false}, false, "no client succeeded"},
    [FLEET_RECOVERED_50] = {"recovered_50", {true, false}, false, "under half came back"},
    [FLEET_RECOVERED_99] = {"recovered_99", {true, false}, false, "under 99% came back"},
    [FLEET_RECOVERED_ALL] = {"recovered_all", {true, false}, false, "not all came back"},
    [FLEET_CALLS] = {"calls", {false, true}, false, NULL},
    [FLEET_COMPLETION] = {"completion", {false, true}, false, NULL},
    [FLEET_GAVE_UP] = {"gave_up", {true, true}, true, NULL},
    [FLEET_UNFINISHED] = {"unfinished", {true, false}, true, NULL},
    [FLEET_PEAK_LOAD] = {"peak_load", {true, false}, false, NULL},
    [FLEET_WASTED_WORK] = {"wasted_work", {true, false}, true, NULL},
    [FLEET_COLLAPSED] = {"collapsed", {true, false}, true, NULL},
    [FLEET_PEAK_LOAD_MAX] = {"peak_load_max", {true, false}, false, NULL},
};
