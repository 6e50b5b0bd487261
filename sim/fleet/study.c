#include "sim/fleet/study.h"

#include "sim/events/runner.h"
#include "sim/model/skewness.h"
#include "sim/model/walk.h"

#include <string.h>

enum { BYTES_A_CLIENT = 68 };

void fleet_prepare(Fleet *fleet)
{
    const bool is_outage = fleet->model == MODEL_OUTAGE;
    const size_t per_scenario = fleet->size_count * fleet->policy_count;
    fleet->case_count = per_scenario * (is_outage ? fleet->scenario_count : 1);
    FleetCase *cases = fleet->cases = g_new0(FleetCase, fleet->case_count);
    for (size_t c = 0; c < fleet->case_count; c++) {
        cases[c].policy = cases[c].asked = &fleet->policies[c % fleet->policy_count];
        cases[c].clients = fleet->sizes[c % per_scenario / fleet->policy_count];
        cases[c].scenario = is_outage ? &fleet->scenarios[c / per_scenario] : NULL;
        if (is_outage && fleet->with_timelines && c < MOST_POLICIES)
            cases[c].timeline = g_new(Timeline, 1);
    }
}

void fleet_free(Fleet *fleet)
{
    for (size_t c = 0; c < fleet->case_count; c++) {
        g_free(fleet->cases[c].timeline);
        policy_free(&fleet->cases[c].capped);
    }
    g_free(fleet->cases);
}

double fleet_outage_ns(const FleetCase *fleet_case, uint64_t seed, uint64_t run)
{
    Random random = random_stream(seed, STREAM_RECOVERY, run);
    double time_ns = 0;
    recovery_sample_ns(&fleet_case->scenario->recovery, &random, &time_ns, 1);
    return ceil(time_ns);
}

static bool simulate(const void *context, size_t case_index, uint64_t number,
                     const Execution *execution, double *metrics, Error *error)
{
    const Fleet *fleet = context;
    const FleetCase *each = &fleet->cases[case_index];
    const double outage_ns = each->scenario ? fleet_outage_ns(each, execution->seed, number) : 0;
    if (each->scenario && outage_ns >= LONGEST_NS)
        return fail_input(error,
                          "recovery '%.80s' drew an outage past the fleet's limit of 146 "
                          "years; give it a lighter tail",
                          each->scenario->name);
    const FleetRun run = {&each->policy->rule,
                          each->clients,
                          number,
                          execution,
                          &fleet->service,
                          (uint64_t)outage_ns,
                          number == 0 ? each->timeline : NULL};
    FleetOutcome outcome;
    if (fleet->model == MODEL_CONTENTION)
        outcome = contention_run(&run);
    else if (!outage_run(&run, &outcome, error))
        return false;
    memcpy(metrics, outcome.metrics, sizeof outcome.metrics);
    return true;
}

static void collect(void *fleet, size_t case_index, const double *metrics)
{
    FleetCase *fleet_case = &((Fleet *)fleet)->cases[case_index];
    for (size_t metric = 0; metric < FLEET_METRIC_COUNT; metric++)
        if (!isnan(metrics[metric]))
            moments_add(&fleet_case->metrics[metric], metrics[metric]);
    fleet_case->safe_runs += !isnan(metrics[FLEET_RECOVERED_99]) && metrics[FLEET_COLLAPSED] == 0;
}

bool fleet_run(Fleet *fleet, uint64_t first_run, uint64_t runs, const Execution *execution,
               Error *error)
{
    Runner runner = {fleet, fleet->case_count, FLEET_METRIC_COUNT, 0, simulate, collect};
    for (size_t c = 0; c < fleet->case_count; c++)
        runner.bytes_a_run =
            fmax(runner.bytes_a_run, BYTES_A_CLIENT * (double)fleet->cases[c].clients);
    return runner_run(&runner, first_run, runs, execution, error);
}

bool fleet_simulate(Fleet *fleet, const Execution *execution, Error *error)
{
    const size_t parts = fleet->find_cap ? 2 : 1;
    const Execution searching = execution_part(execution, "", 0, parts);
    const Execution running = execution_part(execution, "runs", parts - 1, parts);
    for (size_t c = 0; fleet->find_cap && c < fleet->case_count; c++) {
        FleetCase *each = &fleet->cases[c];
        const Execution part = execution_part(&searching, each->asked->spec, c, fleet->case_count);
        if (!cap_search(fleet, each, &part, error))
            return false;
        each->policy = each->capped.spec ? &each->capped : each->asked;
    }
    return fleet_run(fleet, 0, fleet->runs, &running, error);
}

/* Whether the settings leave a share no way to be anything but 0. */
static bool is_ruled_out(const Fleet *fleet, const FleetCase *fleet_case, FleetMetric metric)
{
    const fibretry_policy *policy = &fleet_case->policy->rule;
    if (metric == FLEET_GAVE_UP)
        return !policy_can_give_up(policy);
    return (metric == FLEET_WASTED_WORK || metric == FLEET_COLLAPSED) &&
           !service_can_waste_work(&fleet->service, policy);
}

const char *fleet_why_no_interval(const Fleet *fleet, const FleetCase *fleet_case,
                                  FleetMetric metric)
{
    const Moments *moments = &fleet_case->metrics[metric];
    if (fleet->runs == 1)
        return "there was only one run";
    if (metric == FLEET_PEAK_LOAD_MAX)
        return "it is the worst run's";
    if (FLEET_METRICS[metric].is_share)
        return NULL;
    if (moments->min == moments->max)
        return "every run gave the same value";
    if (fleet_case->scenario &&
        !skewness_allows_interval(&fleet_case->scenario->recovery, moments->count))
        return "the outages are too skewed for so few runs";
    return NULL;
}

Estimate fleet_estimate(const Fleet *fleet, const FleetCase *fleet_case, FleetMetric metric)
{
    const Moments *moments = &fleet_case->metrics[metric];
    if (moments->count < (double)fleet->runs)
        return (Estimate){NAN, NAN, NAN};
    if (fleet_why_no_interval(fleet, fleet_case, metric))
        return (Estimate){metric == FLEET_PEAK_LOAD_MAX ? moments->max : moments->mean, NAN, NAN};
    if (FLEET_METRICS[metric].is_share && !is_ruled_out(fleet, fleet_case, metric))
        return moments_estimate_share(moments);
    Estimate estimate = moments_estimate(moments);
    estimate.low = fmax(estimate.low, 0);
    return estimate;
}

double fleet_lost(const FleetCase *fleet_case)
{
    return fleet_case->metrics[FLEET_GAVE_UP].mean + fleet_case->metrics[FLEET_UNFINISHED].mean;
}
