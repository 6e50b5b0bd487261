/* What chance decides in a run. Arrivals have their own stream, so every stack meets the same. */
#ifndef SIM_TRAFFIC_DRAWS_H
#define SIM_TRAFFIC_DRAWS_H

#include "sim/model/distribution.h"
#include "sim/traffic/tally.h"

#define NEVER_NS UINT64_MAX

typedef struct {
    const Traffic *traffic;
    const Tally *tally;       /* for the times of the fault */
    Conditions conditions[2]; /* without it, and with it */
    Random arrivals, service, clients;
} Draws;

static inline Draws draws_of(const Traffic *traffic, const Tally *tally, uint64_t seed,
                             uint64_t run)
{
    return (Draws){traffic,
                   tally,
                   {traffic_conditions(traffic, false), traffic_conditions(traffic, true)},
                   random_stream(seed, STREAM_ARRIVALS, run),
                   random_stream(seed, STREAM_SERVICE, run),
                   random_stream(seed, STREAM_JITTER, run)};
}

static inline const Conditions *draws_conditions(const Draws *draws, uint64_t now_ns)
{
    return &draws->conditions[tally_in_fault(draws->tally, now_ns)];
}

static inline uint64_t rounded_ns(double ns)
{
    return (uint64_t)(int64_t)MIN(ns + 0.5, LONGEST_NS);
}

/* A Poisson stream has no memory, so a gap that crosses a change of rate starts again there. */
static inline uint64_t draw_arrival_ns(Draws *draws, uint64_t from_ns)
{
    const uint64_t ends[] = {draws->tally->fault_ns, draws->tally->repair_ns, draws->tally->end_ns};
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
    return rounded_ns(time_ns * now->slowdown);
}

/* One layer's client processes. Each array is NULL if the policy has no such thing. Free both. */
typedef struct {
    const fibretry_policy *policy;
    fibretry_budget *budgets;
    fibretry_breaker *breakers;
} Processes;

static inline Processes processes_of(const fibretry_policy *policy, uint64_t count)
{
    const Processes all = {
        policy, g_new(fibretry_budget, policy->budget != FIBRETRY_BUDGET_NONE ? count : 0),
        g_new(fibretry_breaker, policy->breaker_percent > 0 ? count : 0)};
    for (uint64_t i = 0; all.budgets && i < count; i++)
        all.budgets[i] = fibretry_budget_of(policy);
    for (uint64_t i = 0; all.breakers && i < count; i++)
        all.breakers[i] = fibretry_breaker_of(policy);
    return all;
}

/* Begins a request at one of them. */
static inline void draw_process(Draws *draws, const Processes *all, fibretry_request *request,
                                uint64_t now_ns)
{
    const uint64_t i = (random_bits(&draws->clients) >> 32) * draws->traffic->clients >> 32;
    fibretry_request_begin(request, all->policy, all->budgets ? &all->budgets[i] : NULL,
                           all->breakers ? &all->breakers[i] : NULL, (int64_t)now_ns);
}

#endif
