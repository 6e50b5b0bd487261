/*
 * An outage that ends between retries k - 1 and k has N = k and a lag of t(k) - T. So each mean is
 * a sum over those intervals, of their probability and their partial mean of T.
 *
 * With retries at 1, 2 and 4 s and T uniform on 0 to 4 s, the intervals have probabilities 1/4, 1/4
 * and 1/2, and mean lags of 1/2, 1/2 and 1 s. That makes 2.25 retries and a lag of 0.75 s.
 *
 * Intervals are added one by one until the delay is steady and the density is smooth from one to
 * the next. The rest is one closed form, so a delay of 1 ns costs no more than one of 1 s. Failures
 * at random move each success on by a few retries: see blips.c.
 */
#include "sim/client/evaluate.h"

#include "sim/client/schedule.h"
#include "sim/model/walk.h"

#include <float.h>
#include <math.h>

/* A distribution with mass left after this many equal intervals hardly bends within one. */
enum { INTERVALS_UNTIL_SMOOTH = 2000, INTERVALS_OVER_STEPS = 20000 };

/* An interval is narrow if it is below this share of the scale on which the density changes. */
static const double NARROW = 1e-3;

/* Past this many retries, a double cannot tell one from the next. */
static const double COUNTABLE_RETRIES = 0x1p52;

/* Expectations over the outages that end in success, not yet divided by their probability. */
typedef struct {
    double success, retries, lag, cost, cost_lag;
    double gave_up;
} Sums;

typedef struct {
    const Schedule *schedule;
    const Blips *blips;
    double last_smooth; /* past this retry, blips may run into the limit */
    const Recovery *recovery;
    double weight;
    Extent extent;
    Sums *sums;
} Integral;

static double time_of(const Schedule *schedule, double retry)
{
    return schedule_retry(schedule, retry).at_ns / NS_PER_SECOND;
}

/* Adds the outages that end just before this retry. `lag` is their mean lag × `probability`. */
static void add_retry(const Integral *integral, double retry, double probability, double lag)
{
    const Onward onward = blips_onward(integral->blips, retry);
    probability *= integral->weight;
    lag *= integral->weight;
    Sums *sums = integral->sums;
    sums->success += probability * onward.success;
    sums->gave_up += probability * onward.gave_up;
    sums->retries += probability * onward.retries;
    sums->cost += probability * onward.cost;
    sums->lag += lag * onward.success + probability * onward.wait;
    sums->cost_lag += lag * onward.retries + probability * onward.retries_wait;
}

static void add_interval(const Integral *integral, double retry)
{
    const Recovery *recovery = integral->recovery;
    const double from = time_of(integral->schedule, retry - 1);
    const double to = time_of(integral->schedule, retry);
    const double delay = schedule_retry(integral->schedule, retry).delay_ns / NS_PER_SECOND;
    const double probability = recovery_probability(recovery, from, to);

    /* In a narrow interval the closed form cancels, and Simpson's rule is exact to rounding. */
    const bool is_narrow = delay < NARROW * fmin(from, integral->extent.scale) &&
                           from >= integral->extent.start && to <= integral->extent.end;
    const double lag =
        is_narrow
            ? delay * (4 * recovery_probability(recovery, from, (from + to) / 2) + probability) / 6
            : to * probability - recovery_partial_mean(recovery, from, to);
    add_retry(integral, retry, probability, fmin(fmax(lag, 0), delay * probability));
}

static double density(const Recovery *recovery, double time, double width)
{
    return isinf(time) ? 0
                       : recovery_probability(recovery, time - width / 2, time + width / 2) / width;
}

/*
 * Adds all the equal intervals after retry `first` up to retry `last`, by the Euler-Maclaurin
 * formula: the lag L is uniform on the delay, but for a term in the density's change. Then
 * N = first + (T - from + L) / delay gives the rest.
 */
static void add_smooth_stretch(const Integral *integral, double first, double last)
{
    const Recovery *recovery = integral->recovery;
    const double delay = integral->schedule->steady_ns / NS_PER_SECOND;
    const double from = time_of(integral->schedule, first);
    const double to = time_of(integral->schedule, last);
    const double probability = recovery_probability(recovery, from, to);
    const double waited = recovery_partial_mean(recovery, from, to) - from * probability;

    const double density_at_end = density(recovery, to, delay);
    const double rise = density_at_end - density(recovery, from, delay);
    const double weight = delay * delay / 12;
    const double lag = delay / 2 * probability - weight * rise;
    const double lag_squared = delay * (delay / 3 * probability - weight * rise);
    const double waited_lag =
        delay / 2 * waited - (isinf(to) ? 0 : weight * (to - from) * density_at_end);

    const double retries = first * probability + (waited + lag) / delay;
    const double retries_lag = first * lag + (waited_lag + lag_squared) / delay;
    const double extra = integral->blips->rate / (1 - integral->blips->rate); /* mean blips */
    Sums *sums = integral->sums;
    sums->success += integral->weight * probability;
    sums->retries += integral->weight * (retries + extra * probability);
    sums->cost += integral->weight * (retries + extra * probability) * delay;
    sums->lag += integral->weight * (lag + extra * delay * probability);
    sums->cost_lag +=
        integral->weight *
        (retries_lag +
         (extra > 0 ? extra * (lag + delay * (retries + (1 + 2 * extra) * probability)) : 0));
}

static void add_intervals(const Integral *integral, double first, double last)
{
    for (size_t i = 0; first + (double)i <= last; i++)
        add_interval(integral, first + (double)i);
}

static void add_continuous(const Integral *integral)
{
    const Schedule *schedule = integral->schedule;
    const Extent *extent = &integral->extent;
    const double first = fmax(schedule_first_from(schedule, extent->start * NS_PER_SECOND), 1);
    const double last =
        fmin(schedule_first_from(schedule, extent->end * NS_PER_SECOND), schedule->last_retry);
    if (last < first)
        return;
    if (first >= COUNTABLE_RETRIES) {
        add_smooth_stretch(integral, first * (1 - 4 * DBL_EPSILON), schedule->last_retry);
        return;
    }
    const double singly = extent->has_steps ? INTERVALS_OVER_STEPS : INTERVALS_UNTIL_SMOOTH;
    const double smooth_after =
        fmax(first, (double)schedule->count) + (extent->is_flat ? 1 : singly);
    /* Where the density jumps at the end, it does so within one of the last two intervals. */
    const bool ends_sharply = !isnan(recovery_sharp_end(integral->recovery));
    const double smooth_until = fmin(ends_sharply ? last - 2 : HUGE_VAL, integral->last_smooth);
    if (fmin(last - 2, smooth_until) <= smooth_after) {
        add_intervals(integral, first, last);
        return;
    }
    add_intervals(integral, first, smooth_after);
    add_smooth_stretch(integral, smooth_after, smooth_until);
    if (last < COUNTABLE_RETRIES)
        add_intervals(integral, smooth_until + 1, last);
}

static void add_part(Integral integral, const Part *part)
{
    const Schedule *schedule = integral.schedule;
    integral.recovery = &part->recovery;
    integral.weight *= part->weight;
    integral.extent = recovery_extent(&part->recovery);
    integral.sums->gave_up +=
        integral.weight *
        recovery_probability(&part->recovery, schedule->last_ns / NS_PER_SECOND, INFINITY);
    if (integral.extent.start < integral.extent.end) {
        add_continuous(&integral);
        return;
    }
    const double time_ns = recovery_whole_ns(integral.extent.end);
    if (time_ns <= schedule->last_ns)
        add_retry(&integral, schedule_first_from(schedule, time_ns), 1,
                  schedule_lag_ns(schedule, time_ns) / NS_PER_SECOND);
}

static Sums sum_up(const Blips *blips, const Recovery *recovery, const Calls *calls)
{
    const Schedule *schedule = blips->schedule;
    Sums sums = {0};
    Integral integral = {.schedule = schedule,
                         .blips = blips,
                         .last_smooth = schedule->last_retry - calls_most_blips(calls),
                         .weight = calls_outage_share(calls),
                         .sums = &sums};
    Part part;
    for (size_t cursor = 0; integral.weight > 0 && recovery_next_part(recovery, &cursor, &part);)
        add_part(integral, &part);

    integral.weight = 1 - integral.weight; /* a first failure that was a blip has T = 0 */
    if (integral.weight > 0 && schedule->count > 0)
        add_retry(&integral, 1, 1, time_of(schedule, 1));
    return sums;
}

Means exact_means(const fibretry_policy *policy, const Recovery *recovery, const Calls *calls)
{
    Means means = UNKNOWN_MEANS;
    if (policy_is_random(policy))
        return means;
    Schedule schedule = schedule_build(policy, calls, recovery_reach(recovery) * NS_PER_SECOND);
    if (schedule.is_complete) {
        const Blips blips = blips_prepare(&schedule, calls->failure_rate);
        const Sums sums = sum_up(&blips, recovery, calls);
        g_free(blips.table);
        means.gave_up = sums.success > 0 ? sums.gave_up : 1;
        means.retries_made =
            sums.retries + (isinf(schedule.limit) ? 0 : means.gave_up * schedule.limit);
        const double success = sums.success > 0 ? sums.success : (double)NAN;
        means.mean[METRIC_COST] = sums.cost / success;
        means.mean[METRIC_COST_AT_RECOVERY] = (sums.cost - sums.cost_lag) / success;
        means.mean[METRIC_COST_LAG] = sums.cost_lag / success;
        means.mean[METRIC_RETRIES] = sums.retries / success;
        means.mean[METRIC_LAG] = sums.lag / success;
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_tail(metric, policy, recovery) == TAIL_INFINITE_MEAN && calls->availability < 1)
            means.mean[metric] = INFINITY;
    schedule_free(&schedule);
    return means;
}
