/* What is refused before it runs, and the estimates of a study's size. */
#include "sim/fleet/study.h"

#include "sim/model/walk.h"

#include <math.h>

/* About an hour, at 14 million events a second. */
static const double MOST_EVENTS = 5e10;

/* A client's counter holds 2^30. */
static const double MOST_RETRIES_A_CLIENT = 1e9;

enum { RUNS_SAMPLED = 1000, EVENTS_TO_SET_UP = 100 };

/* A search for a cap costs about as much as this many studies at the lowest cap that it tries. */
enum { STUDIES_A_SEARCH = 8 };

/* That takes a queue, and a backlog, that each outlast the clients' patience. */
static bool can_collapse(const Service *service, const fibretry_policy *policy, double backlog)
{
    const double calls = fmin((double)service->queue + (double)service->workers, backlog);
    return service_can_waste_work(service, policy) &&
           calls > service_capacity(service) * service_patience(service, policy);
}

/* How long the backlog may last after the recovery: to the end, if it can feed itself. */
static double busy_time(const Service *service, const fibretry_policy *policy, double backlog)
{
    double rate = service_capacity(service);
    if (!isnan(service->budget)) /* an empty bucket gains 10 tokens a second, and lends them out */
        rate = fmin(rate, 10 / service->service_time);
    const double spare = rate - service->arrival_rate;
    return spare <= 0 || can_collapse(service, policy, backlog)
               ? service->horizon
               : fmin(backlog / spare, service->horizon);
}

/* Those of a client that is among the last to get through. */
static double retries_made(const Service *service, const FleetCase *fleet_case, double outage,
                           double busy)
{
    const fibretry_policy *policy = &fleet_case->policy->rule;
    if (policy_stalls(policy)) /* its retries take no time, so it may make them all */
        return (double)policy->retries;
    const double retries = walk_retries_within(policy, FAILS_AT_ONCE, outage + busy);
    if (policy_is_random(policy))
        return retries;
    /* A herd comes all at once, and each time only a queueful gets in. */
    const double waves =
        (double)fleet_case->clients / ((double)service->workers + (double)service->queue);
    return fmin(retries + waves,
                walk_retries_within(policy, FAILS_AT_ONCE, outage + service->horizon));
}

/* Arrivals that cannot be served by the end, and do not give up, pile up. */
static double least_peak_arrivals(const Service *service, const FleetCase *fleet_case,
                                  double outage)
{
    const double patience = walk_latest_retry(&fleet_case->policy->rule, FAILS_AT_ONCE);
    const double excess = fmax(service->arrival_rate - service_capacity(service), 0);
    if (isinf(patience))
        return service->arrival_rate * outage + excess * service->horizon;
    return service->arrival_rate * fmin(outage, patience / 2);
}

static bool add_outage_events(const Fleet *fleet, const FleetCase *fleet_case, uint64_t seed,
                              double *events, Error *error)
{
    const Service *service = &fleet->service;
    const uint64_t sampled = fleet->runs < RUNS_SAMPLED ? fleet->runs : RUNS_SAMPLED;
    double longest = 0;
    double most_retries = 0;
    for (uint64_t run = 0; run < sampled; run++) {
        const double outage = fleet_outage_ns(fleet_case, seed, run) / NS_PER_SECOND;
        const double backlog = (double)fleet_case->clients + service->arrival_rate * outage;
        const double busy = busy_time(service, &fleet_case->policy->rule, backlog);
        const double retries = retries_made(service, fleet_case, outage, busy);
        const double arrivals = service->arrival_rate * (outage + service->horizon);
        const double waiting =
            (double)fleet_case->clients + service->arrival_rate * (outage + busy) / 2;
        *events += (waiting * (retries + 1) + 2 * arrivals + EVENTS_TO_SET_UP) *
                   (double)fleet->runs / (double)sampled;
        longest = fmax(longest, outage);
        most_retries = fmax(most_retries, retries);
    }
    if (least_peak_arrivals(service, fleet_case, longest) > MOST_LIVE_CLIENTS)
        return fail_input(
            error,
            "about %.2g arrivals would be trying at once, past the limit of 10,000,000; "
            "lower --arrival-rate, or shorten the outage",
            least_peak_arrivals(service, fleet_case, longest));
    return most_retries <= MOST_RETRIES_A_CLIENT ||
           fail_input(error,
                      "policy '%.80s' would make about %.2g retries a client, past the limit "
                      "of %.0g; give it longer delays",
                      fleet_case->policy->spec, most_retries, MOST_RETRIES_A_CLIENT);
}

/* The search stops soon after a collapse. Where there can be none, it goes down to the base. */
static bool add_search_events(const Fleet *fleet, const FleetCase *fleet_case, uint64_t seed,
                              double *events, Error *error)
{
    const Service *service = &fleet->service;
    const double backlog = (double)fleet_case->clients + service->arrival_rate *
                                                             fleet_outage_ns(fleet_case, seed, 0) /
                                                             NS_PER_SECOND;
    const double overload_ns =
        can_collapse(service, &fleet_case->policy->rule, backlog) && isnan(service->budget)
            ? backlog / service_capacity(service) / 3 * NS_PER_SECOND
            : 1;
    Policy lowest = *fleet_case->policy;
    lowest.rule.cap_ns = llround(fmin(fmax(overload_ns, (double)lowest.rule.base_ns), LONGEST_NS));
    FleetCase trial = *fleet_case;
    trial.policy = &lowest;
    double study_events = 0;
    const bool ok = add_outage_events(fleet, &trial, seed, &study_events, error);
    *events += STUDIES_A_SEARCH * study_events;
    return ok;
}

/* At worst each success spoils every other attempt; backoff does far better. */
static double contention_events(const FleetCase *fleet_case)
{
    const double clients = (double)fleet_case->clients;
    return 2 * clients * fmin(clients / 4 + 1, (double)fleet_case->policy->rule.retries + 1) +
           EVENTS_TO_SET_UP;
}

static bool check_policy(const Policy *policy, FleetModel model, Error *error)
{
    if (policy_needs_traffic(&policy->rule))
        return fail_input(error,
                          "policy '%.80s' has a budget or a breaker, which needs steady requests; "
                          "try it with 'fibsim traffic', or give the whole fleet one --budget",
                          policy->spec);
    return model == MODEL_OUTAGE || policy->rule.timeout_ns >= LONGEST_CONTENTION_ATTEMPT_NS ||
           fail_input(error,
                      "policy '%.80s' could time out, which the contention model has no rule for; "
                      "give a timeout of 100ms or more",
                      policy->spec);
}

bool fleet_check(const Fleet *fleet, uint64_t seed, bool force, Error *error)
{
    double events = 0;
    for (size_t c = 0; c < fleet->case_count; c++) {
        const FleetCase *fleet_case = &fleet->cases[c];
        if (!check_policy(fleet_case->policy, fleet->model, error))
            return false;
        if (fleet->model == MODEL_CONTENTION)
            events += (double)fleet->runs * contention_events(fleet_case);
        else if (!walk_check(fleet_case->policy, FAILS_AT_ONCE, error) ||
                 !(fleet->find_cap ? add_search_events : add_outage_events)(fleet, fleet_case, seed,
                                                                            &events, error))
            return false;
        if (events > MOST_EVENTS && !force)
            return fail_input(
                error,
                "policy '%.80s' brings the study to about %.2g events, past the limit "
                "of %.0g (an hour's work); use fewer --runs or --clients, or add --force",
                fleet_case->policy->spec, events, MOST_EVENTS);
    }
    return true;
}
