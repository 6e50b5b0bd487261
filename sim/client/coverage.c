/*
 * Student's interval fails when the mean rests on values that a sample seldom meets, and such a
 * sample looks harmless. But the recovery is known, so a few hundred weighted times, reaching far
 * into both tails, give each metric's true skewness. Cochran's rule, as corrected by Sugden, Smith
 * and Jones (2000), then asks for 28 + 25 skewness^2 values. A metric that is 1 in one trial of a
 * thousand and otherwise 0 has a skewness of 32, and so needs 25,000 trials.
 */
#include "sim/client/coverage.h"

#include "sim/model/walk.h"

#include <math.h>

enum { LEAST_SAMPLE = 28 };

static const double JITTER_SKEW = 1.5;  /* what jitter may add to that of its stand-in */
static const double LONE_VALUE = 0.1;   /* of a sample's variance, owed to one value */
static const double NARROW_GAP = 0.125; /* of the outages between two retries */

typedef struct {
    double retries, delay_ns, lag_ns; /* no retries if it gave up */
} Outcome;

/* Stepping through a rare outage could take for ever, so this goes by the mean delays. */
static Outcome rough_outcome(const TrialRunner *runner, const CensusPoint *point)
{
    const fibretry_policy *policy = runner->policy;
    const double attempt_time = runner->calls.attempt_time;
    fibretry_policy endless = *policy;
    endless.retries = FIBRETRY_UNLIMITED;
    endless.deadline_ns = FIBRETRY_NEVER;
    const fibretry_window last = fibretry_delay_window(policy, UINT64_MAX);
    const double spread = 1 - (double)last.low_ns / fmax((double)last.high_ns, 1);
    const double time_ns = point->time_ns * (1 + spread * (point->chance - 0.5));
    const double retries =
        fmax(walk_retries_within(&endless, attempt_time, time_ns / NS_PER_SECOND), 1) +
        point->blips;
    if ((policy->retries != FIBRETRY_UNLIMITED && retries > (double)policy->retries) ||
        (policy->deadline_ns != FIBRETRY_NEVER && point->time_ns > (double)policy->deadline_ns))
        return (Outcome){0};
    const Walk walk = walk_start(policy, DELAYS_MEAN, attempt_time);
    double delay_ns = walk_delay_ns(&walk, (uint64_t)fmin(retries, 1e18));
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED) /* it grows with the time that has passed */
        delay_ns = fmin(time_ns + (double)policy->base_ns, (double)last.high_ns);
    delay_ns += retries > 1 ? (double)walk.attempt_ns : 0;
    return (Outcome){retries, delay_ns, (point->chance + point->blips) * delay_ns};
}

static Outcome outcome_at(const TrialRunner *runner, const CensusPoint *point)
{
    if (runner->is_stepped)
        return rough_outcome(runner, point);
    TrialResults results;
    Draws draws;
    draws.count = 1;
    draws.times_ns[0] = point->time_ns;
    draws.blips[0] = point->blips;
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
    Shape shapes[METRIC_COUNT];
} Shapes;

/* Adds the point, and leaves both policies' outcomes in `met`. False if either gave up. */
static bool add_point(Shapes *all, const CensusPoint *point, Outcome met[2])
{
    met[0] = outcome_at(all->runner, point);
    met[1] = all->baseline ? outcome_at(all->baseline, point) : (Outcome){0};
    if (met[0].retries == 0 || (all->baseline && met[1].retries == 0))
        return false;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        shape_add(&all->shapes[metric],
                  metric_value(&met[0], metric) - metric_value(&met[1], metric), point);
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

/* Two policies that retry almost together differ most in the gap, which the points would miss. */
static void add_gap(Shapes *all, const CensusPoint *point, Outcome met[2])
{
    const double start_ns =
        point->time_ns - fmin(met[0].delay_ns - met[0].lag_ns, met[1].delay_ns - met[1].lag_ns);
    const double sooner_ns = point->time_ns + fmin(met[0].lag_ns, met[1].lag_ns);
    const double later_ns = point->time_ns + fmax(met[0].lag_ns, met[1].lag_ns);
    if (later_ns - sooner_ns > NARROW_GAP * (sooner_ns - start_ns) || later_ns == sooner_ns)
        return;
    const double ratio = share_between(all->recovery, sooner_ns, later_ns) /
                         share_between(all->recovery, start_ns, sooner_ns);
    if (ratio > 0 && ratio < NARROW_GAP)
        add_point(all,
                  &(CensusPoint){later_ns, point->weight * ratio, 0, point->is_rare, point->blips},
                  met);
}

static bool rests_on_one_value(const Moments *sample)
{
    const double farthest = fmax(sample->max - sample->mean, sample->mean - sample->min);
    return farthest * farthest > LONE_VALUE * sample->squares;
}

void coverage_judge(const Census *census, const TrialRunner *runner, const TrialRunner *baseline,
                    const Moments samples[METRIC_COUNT], bool supported[METRIC_COUNT])
{
    const bool is_rough = runner->is_stepped || (baseline && baseline->is_stepped);
    Shapes all = {.recovery = census->recovery, .runner = runner, .baseline = baseline};
    for (size_t i = 0; i < census->count; i++) {
        Outcome met[2];
        if (add_point(&all, &census->points[i], met) && baseline && !is_rough)
            add_gap(&all, &census->points[i], met);
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const Moments *sample = &samples[metric];
        const Shape *shape = &all.shapes[metric];
        const double skew = shape_skew(shape, sample->count) + (is_rough ? JITTER_SKEW : 0);
        /* Jitter has rare values of its own, which only the sample can show. */
        const bool is_blind = is_rough && (baseline || !shape->varies);
        if (sample->min == sample->max)
            supported[metric] = !is_rough && !shape->varies;
        else
            supported[metric] = sample->count >= LEAST_SAMPLE + SAMPLE_PER_SKEW * skew * skew &&
                                !(is_blind && rests_on_one_value(sample));
    }
}
