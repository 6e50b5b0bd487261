/*
 * What chance decides in a run, the client processes that it picks among, and the run's tally.
 * Arrivals have their own stream, so every stack meets the same.
 */
#ifndef SIM_TRAFFIC_DRAWS_H
#define SIM_TRAFFIC_DRAWS_H

#include "sim/model/distribution.h"
#include "sim/traffic/tally.h"

#define NEVER_NS UINT64_MAX

typedef struct {
    const Traffic *traffic;
    Tally tally;
    Conditions conditions[2]; /* without the fault, and with it */
    Random arrivals, service, clients;
    fibretry_budget *budgets[MOST_STACK_LAYERS]; /* each process's; NULL if a layer has none */
    fibretry_breaker *breakers[MOST_STACK_LAYERS];
} Draws;

/* It starts at zero, and must not move afterwards. */
static inline void draws_start(Draws *draws, const Traffic *traffic, uint64_t seed, uint64_t run,
                               TrafficTimeline *timeline)
{
    draws->traffic = traffic;
    draws->conditions[0] = traffic_conditions(traffic, false);
    draws->conditions[1] = traffic_conditions(traffic, true);
    draws->arrivals = random_stream(seed, STREAM_ARRIVALS, run);
    draws->service = random_stream(seed, STREAM_SERVICE, run);
    draws->clients = random_stream(seed, STREAM_JITTER, run);
    tally_start(&draws->tally, traffic, timeline);
    for (size_t layer = 0; layer < traffic->layer_count; layer++) {
        const fibretry_policy *policy = &traffic->layers[layer];
        if (policy->budget != FIBRETRY_BUDGET_NONE)
            draws->budgets[layer] = g_new(fibretry_budget, traffic->clients);
        if (policy->breaker_percent > 0)
            draws->breakers[layer] = g_new(fibretry_breaker, traffic->clients);
        for (uint64_t i = 0; draws->budgets[layer] && i < traffic->clients; i++)
            draws->budgets[layer][i] = fibretry_budget_of(policy);
        for (uint64_t i = 0; draws->breakers[layer] && i < traffic->clients; i++)
            draws->breakers[layer][i] = fibretry_breaker_of(policy);
    }
}

static inline TrafficOutcome draws_finish(Draws *draws)
{
    for (size_t layer = 0; layer < MOST_STACK_LAYERS; layer++) {
        g_free(draws->budgets[layer]);
        g_free(draws->breakers[layer]);
    }
    return tally_finish(&draws->tally);
}

static inline const Conditions *draws_conditions(const Draws *draws, uint64_t now_ns)
{
    return &draws->conditions[tally_in_fault(&draws->tally, now_ns)];
}

static inline uint64_t rounded_ns(double ns)
{
    return (uint64_t)(int64_t)MIN(ns + 0.5, LONGEST_NS);
}

/* A Poisson stream has no memory, so a gap that crosses a change of rate starts again there. */
static inline uint64_t draw_arrival_ns(Draws *draws, uint64_t from_ns)
{
    const uint64_t ends[] = {draws->tally.fault_ns, draws->tally.repair_ns, draws->tally.end_ns};
    for (size_t phase = 0; phase < COUNT_OF(ends); phase++) {
        if (from_ns >= ends[phase])
            continue;
        const double gap_ns = NS_PER_SECOND / draws->conditions[phase == 1].rate;
        from_ns += rounded_ns(-log(random_unit(&draws->arrivals)) * gap_ns);
        if (from_ns < ends[phase])
            return from_ns;
        from_ns = ends[phase];
    }
    return NEVER_NS;
}

/* How long a call takes whose service starts now, and whether it then fails. */
static inline uint64_t draw_service_ns(Draws *draws, uint64_t now_ns, bool *fails)
{
    const Recovery *latency = &draws->traffic->latency;
    const Conditions *now = draws_conditions(draws, now_ns);
    double time_ns = 0;
    if (latency->kind == &EXPONENTIAL) /* the usual one, without GSL's slower log1p */
        time_ns = -log(random_unit(&draws->service)) * latency->parameters[0] * NS_PER_SECOND;
    else
        recovery_sample_ns(latency, &draws->service, &time_ns, 1);
    *fails = now->failure_rate > 0 && random_unit(&draws->service) < now->failure_rate;
    return rounded_ns(time_ns * now->slowdown * (1 + draws->traffic->drag));
}

/* Begins a request at one of a layer's processes. */
static inline void draw_process(Draws *draws, size_t layer, fibretry_request *request,
                                uint64_t now_ns)
{
    const uint64_t i = (random_bits(&draws->clients) >> 32) * draws->traffic->clients >> 32;
    fibretry_request_begin(request, &draws->traffic->layers[layer],
                           draws->budgets[layer] ? &draws->budgets[layer][i] : NULL,
                           draws->breakers[layer] ? &draws->breakers[layer][i] : NULL,
                           (int64_t)now_ns);
}

#endif
