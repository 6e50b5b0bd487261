#include "sim/fleet/judgement.h"

#include <assert.h>

static const double HERD_LOAD = 2;          /* a peak of this many times capacity is a herd */
static const double SAFE_QUEUE_SHARE = 0.8; /* of the calls that one timeout lets it serve */
static const double QUEUES_IN_HORIZON = 30; /* the time to serve this many full queues */
static const double CALLS_IN_TIMEOUT = 2;   /* a timeout of no more mean calls fails 1 in 7 */

double fleet_harm(const FleetCase *fleet_case, Harm harm)
{
    const double collapsed = fleet_case->metrics[FLEET_COLLAPSED].mean;
    const double peak = fleet_case->metrics[FLEET_PEAK_LOAD].mean;
    if (harm == HARM_HERD)
        return collapsed == 0 && peak >= HERD_LOAD ? peak : 0;
    return harm == HARM_COLLAPSE ? collapsed : fleet_case->metrics[FLEET_GAVE_UP].mean;
}

/* Lag comes last, since a collapsed service has a short one for its lucky few. */
static bool ranks_before(const Fleet *fleet, const FleetCase *a, const FleetCase *b)
{
    if (fleet_harm(a, HARM_COLLAPSE) != fleet_harm(b, HARM_COLLAPSE))
        return fleet_harm(a, HARM_COLLAPSE) < fleet_harm(b, HARM_COLLAPSE);
    if (fleet_lost(a) != fleet_lost(b))
        return fleet_lost(a) < fleet_lost(b);
    const FleetMetric metric = fleet->model == MODEL_OUTAGE ? FLEET_LAG : FLEET_CALLS;
    return a->metrics[metric].mean < b->metrics[metric].mean;
}

/* After a search, as safe as the search asked for. Otherwise safe in every run. */
static bool works(const Fleet *fleet, const FleetCase *fleet_case)
{
    if (fleet->model == MODEL_CONTENTION)
        return fleet_lost(fleet_case) <= TOLERATED_LOSS;
    return fleet->find_cap ? fleet_case->capped.spec != NULL : fleet_case->safe_runs == fleet->runs;
}

Ranking fleet_rank(const Fleet *fleet, size_t group)
{
    const FleetCase *cases = &fleet->cases[group * fleet->policy_count];
    Ranking ranking = {.order = {cases}};
    const FleetCase **order = ranking.order;
    for (size_t p = 1; p < fleet->policy_count; p++) {
        size_t place = p;
        for (; place > 0 && ranks_before(fleet, &cases[p], order[place - 1]); place--)
            order[place] = order[place - 1];
        order[place] = &cases[p];
    }
    ranking.quickest = order[0];
    assert(ranking.quickest);
    for (size_t p = 0; p < fleet->policy_count; p++) {
        const bool is_level = fleet_lost(order[p]) == fleet_lost(order[0]);
        if (is_level && order[p]->metrics[FLEET_COMPLETION].mean <
                            ranking.quickest->metrics[FLEET_COMPLETION].mean)
            ranking.quickest = order[p];
        if (!works(fleet, order[p]))
            continue;
        if (!ranking.winner)
            ranking.winner = order[p];
        else if (p == 1 && is_level &&
                 fleet_estimate(fleet, order[1], FLEET_LAG).low <=
                     fleet_estimate(fleet, order[0], FLEET_LAG).high)
            ranking.tied = order[1];
    }
    return ranking;
}

size_t fleet_hardest_group(const Fleet *fleet)
{
    const FleetCase *cases = fleet->cases;
    const size_t size = fleet->policy_count;
    size_t hardest = 0;
    size_t fewest = SIZE_MAX;
    for (size_t group = 0; group < fleet->case_count / size; group++) {
        size_t working = 0;
        for (size_t p = 0; p < size; p++)
            working += works(fleet, &cases[group * size + p]);
        if (working < fewest ||
            (working == fewest && cases[group * size].clients > cases[hardest * size].clients)) {
            hardest = group;
            fewest = working;
        }
    }
    return hardest;
}

Diagnosis fleet_diagnose(const Fleet *fleet)
{
    const Service *service = &fleet->service;
    const double capacity = service_capacity(service);
    const double horizon = QUEUES_IN_HORIZON * (double)service->queue / capacity;
    double queue = (double)service->queue;
    Diagnosis diagnosis = {0};
    for (const FleetCase *each = fleet->cases; each < fleet->cases + fleet->case_count; each++) {
        const double patience = service_patience(service, &each->policy->rule);
        if (patience <= CALLS_IN_TIMEOUT * service->service_time)
            diagnosis.tight_timeout = patience;
        if (fleet_harm(each, HARM_COLLAPSE) > 0) {
            diagnosis.collapses = true;
            queue = fmin(queue, floor(SAFE_QUEUE_SHARE * patience * capacity));
        }
    }
    diagnosis.safe_queue = queue < (double)service->queue ? queue : 0;
    diagnosis.arrival_load =
        service->arrival_rate >= capacity ? service->arrival_rate / capacity : 0;
    diagnosis.needed_horizon =
        !service->cancel_on_timeout && service->horizon < horizon ? horizon : 0;
    return diagnosis;
}
