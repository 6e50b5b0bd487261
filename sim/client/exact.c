/*
 * Every mean is a sum over the intervals between retries. Intervals are added one by one until the
 * delay is steady and the density is smooth from one to the next; the rest is one closed form.
 */
#include "sim/client/exact.h"

#include "sim/client/schedule.h"
#include "sim/model/distribution.h"
#include "sim/model/walk.h"

#include <math.h>

/* A distribution with mass left after this many equal intervals hardly bends within one. */
enum { INTERVALS_UNTIL_SMOOTH = 2000 };

/* Expectations over the outages that end in success, not yet divided by their probability. */
typedef struct {
    double success, retries, lag, cost, cost_lag;
} Sums;

typedef struct {
    const Schedule *schedule;
    const Recovery *recovery;
    double weight;
    double start, end; /* of the times that count */
    double scale;      /* over which the density can change much */
    Sums *sums;
} Integral;

static double time_of(const Schedule *schedule, double retry)
{
    return schedule_retry(schedule, retry).at_ns / NS_PER_SECOND;
}

/* Adds outages that end at this retry: their probability, and E[lag] over them. */
static void add_retry(const Integral *integral, double retry, double probability, double lag)
{
    const double delay = schedule_retry(integral->schedule, retry).delay_ns / NS_PER_SECOND;
    Sums *sums = integral->sums;
    sums->success += integral->weight * probability;
    sums->retries += integral->weight * probability * retry;
    sums->cost += integral->weight * probability * retry * delay;
    sums->lag += integral->weight * lag;
    sums->cost_lag += integral->weight * lag * retry;
}

static void add_interval(const Integral *integral, double retry)
{
    const Recovery *recovery = integral->recovery;
    const double from = time_of(integral->schedule, retry - 1);
    const double to = time_of(integral->schedule, retry);
    const double delay = schedule_retry(integral->schedule, retry).delay_ns / NS_PER_SECOND;
    const double probability = recovery_probability(recovery, from, to);

    /* In a narrow interval the closed form cancels, and Simpson's rule is exact to rounding. */
    const bool is_narrow = delay < 1e-3 * fmin(from, integral->scale) && from >= integral->start &&
                           to <= integral->end;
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
    Sums *sums = integral->sums;
    sums->success += integral->weight * probability;
    sums->retries += integral->weight * retries;
    sums->cost += integral->weight * retries * delay;
    sums->lag += integral->weight * lag;
    sums->cost_lag += integral->weight * (first * lag + (waited_lag + lag_squared) / delay);
}

static void add_continuous(const Integral *integral)
{
    const Schedule *schedule = integral->schedule;
    const Recovery *recovery = integral->recovery;
    const double first = fmax(schedule_first_from(schedule, integral->start * NS_PER_SECOND), 1);
    const double at_end = schedule_first_from(schedule, integral->end * NS_PER_SECOND);
    const double last = fmin(at_end, schedule->last_retry);
    const double smooth_after = fmax(first, (double)schedule->count) +
                                (recovery->kind == &UNIFORM ? 1 : INTERVALS_UNTIL_SMOOTH);
    const bool has_stretch = last > smooth_after + 2;

    const double one_by_one = (has_stretch ? smooth_after : last) - first + 1;
    for (size_t i = 0; (double)i < one_by_one && first < 0x1p52; i++)
        add_interval(integral, first + (double)i);
    if (first >= 0x1p52) { /* too far out to tell one retry from the next */
        if (last >= first)
            add_smooth_stretch(integral, first * (1 - 0x1p-50), schedule->last_retry);
    } else if (has_stretch && recovery->kind->is_range) { /* the density jumps at the end */
        add_smooth_stretch(integral, smooth_after, last - 2);
        add_interval(integral, last - 1);
        add_interval(integral, last);
    } else if (has_stretch) {
        add_smooth_stretch(integral, smooth_after, schedule->last_retry);
    }
}

static void add_distribution(const Schedule *schedule, const Recovery *recovery, double weight,
                             Sums *sums)
{
    Integral integral = {
        .schedule = schedule, .recovery = recovery, .weight = weight, .sums = sums};
    if (recovery->kind == &CONSTANT) {
        const double time_ns = recovery_whole_ns(recovery->parameters[0]);
        if (time_ns <= schedule->last_ns)
            add_retry(&integral, schedule_first_from(schedule, time_ns), 1,
                      schedule_lag_ns(schedule, time_ns) / NS_PER_SECOND);
        return;
    }
    if (recovery->kind->is_range) {
        integral.start = recovery->parameters[0];
        integral.end = recovery->parameters[1];
        integral.scale = HUGE_VAL;
    } else {
        integral.start = recovery_quantile(recovery, 1e-20);
        integral.end = recovery_reach(recovery);
        integral.scale = recovery_quantile(recovery, 0.75) - recovery_quantile(recovery, 0.25);
    }
    add_continuous(&integral);
}

static Sums sum_up(const Schedule *schedule, const Recovery *recovery)
{
    Sums sums = {0};
    if (recovery->kind != &HISTORY) {
        add_distribution(schedule, recovery, 1, &sums);
        return sums;
    }
    const size_t count = recovery->duration_count;
    for (size_t i = 0, next = 0; i < count; i = next) {
        while (next < count && recovery->durations[next] == recovery->durations[i])
            next++;
        const Recovery one = recovery_of_duration(recovery, recovery->durations[i]);
        add_distribution(schedule, &one, (double)(next - i) / (double)count, &sums);
    }
    return sums;
}

static double share_giving_up(const Schedule *schedule, const Recovery *recovery, double success)
{
    const double last = schedule->last_ns / NS_PER_SECOND;
    if (recovery->kind != &HISTORY)
        return recovery_probability(recovery, last, INFINITY);
    return last >= recovery_reach(recovery) ? 0 : fmax(1 - success, 0);
}

static Means unknown_means(void)
{
    Means means = {.gave_up = NAN};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        means.mean[metric] = NAN;
    return means;
}

bool exact_means(const fibretry_policy *policy, const Recovery *recovery, Means *means,
                 Error *error)
{
    *means = unknown_means();
    if (policy_is_random(policy))
        return true;
    Schedule schedule;
    if (!schedule_build(&schedule, policy, recovery_reach(recovery) * NS_PER_SECOND, error))
        return false;
    if (schedule.is_complete) {
        const Sums sums = sum_up(&schedule, recovery);
        means->gave_up = share_giving_up(&schedule, recovery, sums.success);
        const double success = sums.success > 0 ? sums.success : (double)NAN;
        means->mean[METRIC_COST] = sums.cost / success;
        means->mean[METRIC_COST_AT_RECOVERY] = (sums.cost - sums.cost_lag) / success;
        means->mean[METRIC_COST_LAG] = sums.cost_lag / success;
        means->mean[METRIC_RETRIES] = sums.retries / success;
        means->mean[METRIC_LAG] = sums.lag / success;
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_tail(metric, policy, recovery) == TAIL_INFINITE_MEAN)
            means->mean[metric] = INFINITY;
    schedule_free(&schedule);
    return true;
}
