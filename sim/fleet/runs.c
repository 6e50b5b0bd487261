#include "sim/fleet/runs.h"

#include "common/parallel.h"
#include "sim/fleet/contention.h"
#include "sim/model/skewness.h"
#include "sim/model/walk.h"

#include <math.h>

#include <stdlib.h>

enum { ROUND_JOBS = 4096 };

/* Threads are held back so that all their clients together stay near this: about 170 MB. */
static const double CLIENTS_AT_ONCE = 2.5e6;

/* Job j is run j / case_count of case j % case_count, so that threads get like shares. */
typedef struct {
    FleetStudy *study;
    const Execution *execution;
    uint64_t first_run, job_count, first_job;
    FleetOutcome *outcomes;

} Round;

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

static bool run_once(const Round *round, uint64_t job, const Execution *progress,
                     FleetOutcome *outcome, Error *error)
{
    const FleetStudy *study = round->study;
    const FleetCase *fleet_case = &study->cases[job % study->case_count];
    const FleetRun run = {&fleet_case->policy->rule, fleet_case->clients, round->execution->seed,
                          round->first_run + job / study->case_count};
    if (study->model == MODEL_CONTENTION)
        return contention_run(&run, progress, outcome, error);
    const double outage_ns = recovery_ns(fleet_case, run.seed, run.number);
    if (outage_ns >= LONGEST_FLEET_TIME * NS_PER_SECOND)
        return fail_input(error,
                          "recovery '%.80s' drew an outage past the fleet's limit of 146 "
                          "years; give it a lighter tail",
                          fleet_case->scenario->name);
    return outage_run(&(Outage){run, &study->service, (uint64_t)outage_ns,
                                run.number == 0 ? fleet_case->timeline : NULL, progress},
                      outcome, error);
}

static bool run_job(void *context, size_t index, size_t worker, Error *error)
{
    const Round *round = context;
    const uint64_t job = round->first_job + index;
    const Execution part =
        execution_part(round->execution, round->execution->task, job, round->job_count);
    return run_once(round, job, worker == 0 ? &part : NULL, &round->outcomes[index], error);
}

static void add_outcome(FleetCase *fleet_case, const FleetOutcome *outcome)
{
    for (size_t metric = 0; metric < FLEET_METRIC_COUNT; metric++)
        if (!isnan(outcome->metrics[metric]))
            moments_add(&fleet_case->metrics[metric], outcome->metrics[metric]);
    fleet_case->safe_runs +=
        !isnan(outcome->metrics[FLEET_RECOVERED_99]) && outcome->metrics[FLEET_COLLAPSED] == 0;
}

static size_t threads_for(const FleetStudy *study, size_t most)
{
    double clients = 1;
    for (size_t c = 0; c < study->case_count; c++)
        clients = fmax(clients, (double)study->cases[c].clients);
    return (size_t)fmax(fmin(CLIENTS_AT_ONCE / clients, (double)most), 1);
}

bool fleet_run(FleetStudy *study, uint64_t first_run, uint64_t runs, const Execution *execution,
               Error *error)
{
    Round round = {.study = study,
                   .execution = execution,
                   .first_run = first_run,
                   .job_count = runs * study->case_count,
                   .outcomes = calloc(ROUND_JOBS, sizeof *round.outcomes)};
    bool ok = round.outcomes || fail_memory(error);
    for (; ok && round.first_job < round.job_count; round.first_job += ROUND_JOBS) {
        const uint64_t left = round.job_count - round.first_job;
        const size_t jobs = left < ROUND_JOBS ? (size_t)left : ROUND_JOBS;
        ok = parallel_run(threads_for(study, execution->threads), jobs, run_job, &round, error);
        for (size_t i = 0; ok && i < jobs; i++)
            add_outcome(&study->cases[(round.first_job + i) % study->case_count],
                        &round.outcomes[i]);
    }
    free(round.outcomes);
    return ok;
}

/* Whether the settings leave a share no way to be anything but 0. */
static bool is_ruled_out(const FleetStudy *study, const FleetCase *fleet_case, FleetMetric metric)
{
    if (metric == FLEET_GAVE_UP)
        return !policy_can_give_up(&fleet_case->policy->rule);
    return (metric == FLEET_WASTED_WORK || metric == FLEET_COLLAPSED) &&
           !service_can_waste_work(&study->service);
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
