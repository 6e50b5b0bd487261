/*
 * Near a collapse, runs are of two kinds, and a few runs often meet only one. Student's t is then
 * narrow and wrong. So each case gets a probe: one more run, on a slower service, or on a faster
 * one if most runs collapsed. Far from a collapse the probe is much like the other runs, and near
 * one it is of the kind that they missed. Intervals are widened towards it.
 */
#include "sim/traffic/study.h"

#include "sim/events/runner.h"

/* For a run's rough size: the bytes of a client or a request, and how long a request lasts. */
enum { BYTES_EACH = 200, USUAL_REQUEST_S = 4 };

/* Chance moves the load of n requests by about 1/sqrt(n). A probe's drag is this many times that.
 */
static const double DRAG_OVER_CHANCE = 10;
static const double LEAST_DRAG = 0.05;
static const double MOST_DRAG = 0.5;

static const double LATENCY_PRECISION = 0.004; /* half of a histogram's bucket */

/* The probe comes after the last run. */
static bool simulate(const void *context, size_t case_index, uint64_t run,
                     const Execution *execution, double *metrics, Error *error)
{
    const TrafficStudy *study = context;
    TrafficCase *each = &study->cases[case_index];
    Traffic traffic = each->traffic;
    if (run == study->runs) {
        const double drag = DRAG_OVER_CHANCE / sqrt(traffic.rate * traffic.fault_time);
        const double sign = each->metrics[TRAFFIC_COLLAPSED].mean > 0.5 ? -1 : 1;
        traffic.drag += sign * CLAMP(drag, LEAST_DRAG, MOST_DRAG) * (1 + traffic.drag);
        traffic.queue = MIN(traffic.queue, MOST_UNDER_WAY / 2); /* so that its collapse fits */
    }
    TrafficOutcome outcome;
    const bool ok = traffic_simulate(&traffic, run, execution, run == 0 ? &each->timeline : NULL,
                                     &outcome, error);
    memcpy(metrics, outcome.metrics, sizeof outcome.metrics);
    return ok;
}

static void collect(void *context, size_t case_index, const double *metrics)
{
    const TrafficStudy *study = context;
    TrafficCase *each = &study->cases[case_index];
    for (size_t metric = 0; metric < TRAFFIC_METRIC_COUNT; metric++)
        if (!isnan(metrics[metric]))
            moments_add(&each->metrics[metric], metrics[metric]);
    each->latest_lost = metrics[TRAFFIC_LOST];
    for (size_t stack = 0; stack < case_index % study->stack_count; stack++)
        moments_add(&each->lost_over[stack],
                    each->latest_lost -
                        traffic_case(study, case_index / study->stack_count, stack)->latest_lost);
}

static void keep_probe(void *study, size_t case_index, const double *metrics)
{
    TrafficCase *each = &((TrafficStudy *)study)->cases[case_index];
    memcpy(each->probe, metrics, sizeof each->probe);
}

bool traffic_study_run(TrafficStudy *study, const Execution *execution, Error *error)
{
    const Traffic *any = &study->cases->traffic;
    const size_t count = study->fault_count * study->stack_count;
    const double bytes = BYTES_EACH * ((double)any->clients + any->rate * USUAL_REQUEST_S);
    const Runner runs = {study, count, TRAFFIC_METRIC_COUNT, bytes, simulate, collect};
    const Runner probes = {study, count, TRAFFIC_METRIC_COUNT, bytes, simulate, keep_probe};
    const Execution unseen = {.seed = execution->seed, .threads = execution->threads};
    return runner_run(&runs, 0, study->runs, execution, error) &&
           (study->runs == 1 || runner_run(&probes, study->runs, 1, &unseen, error));
}

Estimate traffic_estimate(const TrafficStudy *study, const TrafficCase *traffic_case,
                          TrafficMetric metric, const char **why_none)
{
    const Moments *moments = &traffic_case->metrics[metric];
    const Estimate seen = moments_estimate(moments);
    *why_none = study->runs == 1 ? "there was only one run" : NULL;
    if (moments->count < (double)study->runs)
        return (Estimate){NAN, NAN, NAN};
    if (metric == TRAFFIC_COLLAPSED || *why_none)
        return moments_estimate_share(moments);

    const double *probe = traffic_case->probe;
    const bool is_share = metric <= TRAFFIC_SUCCESS_BEFORE;
    const bool has_no_end = metric == TRAFFIC_RECOVERY && probe[TRAFFIC_COLLAPSED] > 0;
    const double gap = (has_no_end ? traffic_case->traffic.horizon : probe[metric]) - seen.mean;
    if (moments->min == moments->max && (gap == 0 || isnan(gap))) {
        if (is_share && probe[TRAFFIC_COLLAPSED] != traffic_case->metrics[TRAFFIC_COLLAPSED].mean)
            return moments_estimate_share(moments);
        *why_none = "every run gave the same value";
        return (Estimate){seen.mean, NAN, NAN};
    }
    const double unmet = moments_unmet_chance(moments);
    const bool is_latency = metric == TRAFFIC_LATENCY_P50 || metric == TRAFFIC_LATENCY_P99;
    const double slack = is_latency ? LATENCY_PRECISION * seen.mean : 0;
    return (Estimate){seen.mean, fmax(seen.low + unmet * fmin(gap, 0) - slack, 0),
                      fmin(seen.high + unmet * fmax(gap, 0) + slack, is_share ? 1 : HUGE_VAL)};
}
