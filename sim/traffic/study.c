#include "sim/traffic/study.h"

#include "sim/events/runner.h"
#include "sim/model/worst_case.h"

/* About an hour on one core. */
static const double MOST_STEPS = 3e10;

/* For a rough size of a run: a client or a request takes this much, and a request lasts this long.
 */
enum { BYTES_EACH = 200, USUAL_REQUEST_S = 4 };

/* A service that retries could bring to this load may tip over in one run and not in the next. */
static const double TIPPING_LOAD = 0.95;

/* Under a fault that loads it past this without any retries, its queue fills in every run. */
static const double SURE_OVERLOAD = 1.25;

static const double LATENCY_PRECISION = 0.004; /* half of a histogram's bucket */

bool traffic_study_check(const TrafficStudy *study, bool force, Error *error)
{
    double steps = 0;
    for (size_t c = 0; c < study->fault_count * study->stack_count; c++)
        if (!traffic_check(&study->cases[c].traffic, study->stacks[c % study->stack_count], &steps,
                           error))
            return false;
    steps *= (double)study->runs;
    return force || steps <= MOST_STEPS ||
           fail_input(
               error,
               "the study may make %.2g calls, past the limit of %.0g (about an hour's work); "
               "use fewer --runs or retries, a lower --rate or a shorter --horizon, or add --force",
               steps, MOST_STEPS);
}

static bool simulate(const void *study, size_t case_index, uint64_t run, const Execution *execution,
                     double *metrics, Error *error)
{
    TrafficCase *each = &((const TrafficStudy *)study)->cases[case_index];
    TrafficOutcome outcome;
    const bool ok = traffic_simulate(&each->traffic, run, execution,
                                     run == 0 ? &each->timeline : NULL, &outcome, error);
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

bool traffic_study_run(TrafficStudy *study, const Execution *execution, Error *error)
{
    const Traffic *any = &study->cases->traffic;
    const double bytes = BYTES_EACH * ((double)any->clients + any->rate * USUAL_REQUEST_S);
    const Runner runner = {
        study,  study->fault_count * study->stack_count, TRAFFIC_METRIC_COUNT, bytes, simulate,
        collect};
    return runner_run(&runner, 0, study->runs, execution, error);
}

/* The most that a run could give, roughly; infinite if nothing limits it. */
static double largest_value(const Traffic *traffic, TrafficMetric metric)
{
    const WorstCase outer = worst_case(&traffic->layers[0], 0);
    switch (metric) {
    case TRAFFIC_LOST:
        return traffic_conditions(traffic, true).rate * traffic->fault_time +
               traffic->rate * traffic->horizon;
    case TRAFFIC_AMPLIFICATION:
        return traffic_most_calls(traffic);
    case TRAFFIC_LATENCY_P50:
    case TRAFFIC_LATENCY_P99:
        return outer.is_waits_alone ? HUGE_VAL : outer.longest;
    case TRAFFIC_RECOVERY:
        return traffic->horizon;
    default:
        return 1;
    }
}

static bool may_tip(const Traffic *traffic)
{
    const Conditions fault = traffic_conditions(traffic, true);
    const double calls = traffic_most_calls(traffic);
    const double load = traffic->rate / traffic_capacity(traffic);
    const double fault_load = fault.rate * fault.slowdown / traffic_capacity(traffic);
    return load * calls >= TIPPING_LOAD ||
           (fault_load * calls >= TIPPING_LOAD && fault_load < SURE_OVERLOAD);
}

/*
 * Near a collapse, runs are of two kinds, and a few runs often meet only one. Student's t is then
 * narrow and wrong. So where a service can tip over, the interval allows for a kind that no run
 * met.
 */
Estimate traffic_estimate(const TrafficStudy *study, const TrafficCase *traffic_case,
                          TrafficMetric metric, const char **why_none)
{
    const Traffic *traffic = &traffic_case->traffic;
    const Moments *moments = &traffic_case->metrics[metric];
    const double largest = fmax(largest_value(traffic, metric), moments->max);
    const bool can_tip = metric == TRAFFIC_COLLAPSED || may_tip(traffic);
    const bool is_share = metric <= TRAFFIC_SUCCESS_BEFORE;
    const bool is_latency = metric == TRAFFIC_LATENCY_P50 || metric == TRAFFIC_LATENCY_P99;
    *why_none = NULL;
    if (moments->count < (double)study->runs)
        return (Estimate){NAN, NAN, NAN};
    if (study->runs == 1)
        *why_none = "there was only one run";
    else if (can_tip && isinf(largest))
        *why_none = "a collapse could make it any size";
    else if (!can_tip && moments->min == moments->max)
        *why_none = "every run gave the same value";
    if (*why_none)
        return (Estimate){moments->mean, NAN, NAN};
    if (!can_tip) {
        const Estimate seen = moments_estimate(moments);
        const double slack = is_latency ? LATENCY_PRECISION * seen.mean : 0;
        return (Estimate){seen.mean, fmax(seen.low - slack, 0),
                          fmin(seen.high + slack, is_share ? 1 : HUGE_VAL)};
    }
    const Estimate share =
        moments_estimate_share(&(Moments){.count = moments->count,
                                          .mean = moments->mean / largest,
                                          .squares = moments->squares / largest / largest});
    return (Estimate){moments->mean, share.low * largest, share.high * largest};
}
