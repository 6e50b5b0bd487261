#include "sim/fleet/runs.h"

#include "sim/events/runner.h"
#include "sim/model/skewness.h"
#include "sim/model/walk.h"

#include <string.h>

enum { BYTES_A_CLIENT = 68 };

static double recovery_ns(const FleetCase *fleet_case, uint64_t seed, uint64_t run)
{
    Random random = random_stream(seed, STREAM_RECOVERY, run);
    double time_ns = 0;
    recovery_sample_ns(&fleet_case->scenario->recovery, &random, &time_ns, 1);
    return ceil(time_ns);
}

double fleet_recovery_time(const FleetCase *fleet_case, uint64_t seed, uint64_t run)
{
    return recovery_ns(fleet_case, seed, run) / NS_PER_SECOND;
}

static bool simulate(const void *context, size_t case_index, uint64_t number,
                     const Execution *execution, double *metrics, Error *error)
{
    const FleetStudy *study = context;
    const FleetCase *fleet_case = &study->cases[case_index];
    const FleetRun run = {&fleet_case->policy->rule, fleet_case->clients, execution->seed, number};
    FleetOutcome outcome;
    if (study->model == MODEL_CONTENTION) {
        outcome = contention_run(&run, execution);
    } else {
        const double outage_ns = recovery_ns(fleet_case, run.seed, number);
        if (outage_ns >= LONGEST_NS)
            return fail_input(error,
                              "recovery '%.80s' drew an outage past the fleet's limit of 146 "
                              "years; give it a lighter tail",
                              fleet_case->scenario->name);
        const Outage outage = {run, &study->service, (uint64_t)outage_ns,
                               number == 0 ? fleet_case->timeline : NULL, execution};
        if (!outage_run(&outage, &outcome, error))
            return false;
    }
    memcpy(metrics, outcome.metrics, sizeof outcome.metrics);
    return true;
}

static void collect(void *study, size_t case_index, const double *metrics)
{
    FleetCase *fleet_case = &((FleetStudy *)study)->cases[case_index];
    for (size_t metric = 0; metric < FLEET_METRIC_COUNT; metric++)
        if (!isnan(metrics[metric]))
            moments_add(&fleet_case->metrics[metric], metrics[metric]);
    fleet_case->safe_runs += !isnan(metrics[FLEET_RECOVERED_99]) && metrics[FLEET_COLLAPSED] == 0;
}

bool fleet_run(FleetStudy *study, uint64_t first_run, uint64_t runs, const Execution *execution,
               Error *error)
{
    Runner runner = {study, study->case_count, FLEET_METRIC_COUNT, 0, simulate, collect};
    for (size_t c = 0; c < study->case_count; c++)
        runner.bytes_a_run =
            fmax(runner.bytes_a_run, BYTES_A_CLIENT * (double)study->cases[c].clients);
    return runner_run(&runner, first_run, runs, execution, error);
}

/* Whether the settings leave a share no way to be anything but 0. */
static bool is_ruled_out(const FleetStudy *study, const FleetCase *fleet_case, FleetMetric metric)
{
    const fibretry_policy *policy = &fleet_case->policy->rule;
    if (metric == FLEET_GAVE_UP)
        return !policy_can_give_up(policy);
    return (metric == FLEET_WASTED_WORK || metric == FLEET_COLLAPSED) &&
           !service_can_waste_work(&study->service, policy);
}

const char *fleet_why_no_interval(const FleetStudy *study, const FleetCase *fleet_case,
                                  FleetMetric metric)
{
    const Moments *moments = &fleet_case->metrics[metric];
    if (study->runs == 1)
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

Estimate fleet_estimate(const FleetStudy *study, const FleetCase *fleet_case, FleetMetric metric)
{
    const Moments *moments = &fleet_case->metrics[metric];
    if (moments->count < (double)study->runs)
        return (Estimate){NAN, NAN, NAN};
    if (fleet_why_no_interval(study, fleet_case, metric))
        return (Estimate){metric == FLEET_PEAK_LOAD_MAX ? moments->max : moments->mean, NAN, NAN};
    if (FLEET_METRICS[metric].is_share && !is_ruled_out(study, fleet_case, metric))
        return moments_estimate_share(moments);
    Estimate estimate = moments_estimate(moments);
    estimate.low = fmax(estimate.low, 0);
    return estimate;
}

double fleet_lost(const FleetCase *fleet_case)
{
    return fleet_case->metrics[FLEET_GAVE_UP].mean + fleet_case->metrics[FLEET_UNFINISHED].mean;
}
