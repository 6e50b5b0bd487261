/*
 * Student's interval fails when the mean rests on values that a sample seldom meets, and such a
 * sample looks harmless. But the recovery is known, so a few hundred weighted times, reaching far
 * into both tails, give each metric's true skewness. Cochran's rule, as corrected by Sugden, Smith
 * and Jones (2000), then asks for 28 + 25 skewness^2 values. A metric that is 1 in one trial of a
 * thousand and otherwise 0 has a skewness of 32, and so needs 25,000 trials.
 */
#include "sim/client/trials.h"

#include "sim/model/walk.h"

#include <math.h>

enum { LEAST_SAMPLE = 28 };

static const double JITTER_SKEW = 1.5;  /* a margin, as jittered outcomes are only estimated */
static const double LONE_VALUE = 0.1;   /* the most of the variance that one value may give */
static const double NARROW_GAP = 0.125; /* as a share of the interval between two retries */

typedef struct {
    double retries, delay_ns, lag_ns; /* no retries if it gave up */
} Outcome;

/* Drawing every delay of a very long outage could take hours, so this goes by the mean delays. */
static Outcome rough_outcome(const TrialRunner *runner, const Node *node)
{
    const fibretry_policy *policy = runner->policy;
    const double attempt_time = runner->calls.attempt_time;
    fibretry_policy endless = *policy;
    endless.retries = FIBRETRY_UNLIMITED;
    endless.deadline_ns = endless.max_time_ns = FIBRETRY_NEVER;
    const fibretry_window last = fibretry_delay_window(policy, UINT64_MAX);
    const double spread = 1 - (double)last.low_ns / fmax((double)last.high_ns, 1);
    const double time_ns = node->time_ns * (1 + spread * (node->chance - 0.5));
    const double retries =
        fmax(walk_retries_within(&endless, attempt_time, time_ns / NS_PER_SECOND), 1) + node->blips;
    const Walk walk = walk_start(policy, DELAYS_MEAN, attempt_time);
    if ((policy->retries != FIBRETRY_UNLIMITED && retries > (double)policy->retries) ||
        node->time_ns > walk_deadline_ns(&walk))
        return (Outcome){0};
    double delay_ns = walk_delay_ns(&walk, (uint64_t)fmin(retries, 1e18));
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED) /* it grows with the time that has passed */
        delay_ns = fmin(time_ns + (double)policy->base_ns, (double)last.high_ns);
    delay_ns += retries > 1 ? (double)walk.attempt_ns : 0;
    return (Outcome){retries, delay_ns, (node->chance + node->blips) * delay_ns};
}

static Outcome outcome_at(const TrialRunner *runner, const Node *node)
{
    if (runner->is_stepped)
        return rough_outcome(runner, node);
    TrialResults results;
    Draws draws;
    draws.count = 1;
    draws.times_ns[0] = node->time_ns;
    draws.blips[0] = node->blips;
    trials_run(runner, &draws, 0, &results);
    return (Outcome){results.retries[0], results.delay_ns[0], results.lag_ns[0]};
}

static double metric_value(const Outcome *outcome, Metric metric)
{
    const double delay = outcome->delay_ns / NS_PER_SECOND;
    const double lag = outcome->lag_ns / NS_PER_SECOND;
    const double values[METRIC_COUNT] = {[METRIC_COST] = outcome->retries * delay,
                                         [METRIC_COST_AT_RECOVERY] =
                                             outcome->retries * (delay - lag),
                                         [METRIC_COST_LAG] = outcome->retries * lag,
                                         [METRIC_RETRIES] = outcome->retries,
                                         [METRIC_LAG] = lag};
    return values[metric];
}

typedef struct {
    const Recovery *recovery;
    const TrialRunner *runner, *baseline;
    PowerSums metrics[METRIC_COUNT];
} MetricSums;

/* Adds the node, and leaves both policies' outcomes in `met`. False if either gave up. */
static bool add_node(MetricSums *all, const Node *node, Outcome met[2])
{
    met[0] = outcome_at(all->runner, node);
    met[1] = all->baseline ? outcome_at(all->baseline, node) : (Outcome){0};
    if (met[0].retries == 0 || (all->baseline && met[1].retries == 0))
        return false;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        power_sums_add(&all->metrics[metric],
                       metric_value(&met[0], metric) - metric_value(&met[1], metric), node);
    return true;
}

/* The share of outages in a span, allowing for a history's spread. */
static double share_between(const Recovery *recovery, double from_ns, double to_ns)
{
    const double from = from_ns / NS_PER_SECOND;
    const double to = to_ns / NS_PER_SECOND;
    const double half = recovery->resolution / 2;
    return recovery_probability(recovery, from - half, to + half) * (to - from) /
           (to - from + 2 * half);
}

/*
 * If two policies retry almost together, they differ most when the service recovers between those
 * two retries. The nodes would miss so narrow a gap, so it gets one of its own.
 */
static void add_gap(MetricSums *all, const Node *node, Outcome met[2])
{
    const double start_ns =
        node->time_ns - fmin(met[0].delay_ns - met[0].lag_ns, met[1].delay_ns - met[1].lag_ns);
    const double sooner_ns = node->time_ns + fmin(met[0].lag_ns, met[1].lag_ns);
    const double later_ns = node->time_ns + fmax(met[0].lag_ns, met[1].lag_ns);
    if (later_ns - sooner_ns > NARROW_GAP * (sooner_ns - start_ns) || later_ns == sooner_ns)
        return;
    const double ratio = share_between(all->recovery, sooner_ns, later_ns) /
                         share_between(all->recovery, start_ns, sooner_ns);
    if (ratio > 0 && ratio < NARROW_GAP)
        add_node(all, &(Node){later_ns, node->weight * ratio, 0, node->is_rare, node->blips}, met);
}

static bool rests_on_one_value(const Moments *sample)
{
    const double farthest = fmax(sample->max - sample->mean, sample->mean - sample->min);
    return farthest * farthest > LONE_VALUE * sample->squares;
}

void coverage_judge(const Quadrature *quadrature, const TrialRunner *runner,
                    const TrialRunner *baseline, const Moments samples[METRIC_COUNT],
                    bool supported[METRIC_COUNT])
{
    const bool is_rough = runner->is_stepped || (baseline && baseline->is_stepped);
    MetricSums all = {.recovery = quadrature->recovery, .runner = runner, .baseline = baseline};
    for (size_t i = 0; i < quadrature->count; i++) {
        Outcome met[2];
        if (add_node(&all, &quadrature->nodes[i], met) && baseline && !is_rough)
            add_gap(&all, &quadrature->nodes[i], met);
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const Moments *sample = &samples[metric];
        const PowerSums *powers = &all.metrics[metric];
        const double skew =
            power_sums_skewness(powers, sample->count) + (is_rough ? JITTER_SKEW : 0);
        /* Jitter has rare values of its own, which only the sample can show. */
        const bool needs_sample = is_rough && (baseline || !powers->varies);
        if (sample->min == sample->max)
            supported[metric] = !is_rough && !powers->varies;
        else
            supported[metric] = sample->count >= LEAST_SAMPLE + SAMPLE_PER_SKEW * skew * skew &&
                                !(needs_sample && rests_on_one_value(sample));
    }
}
