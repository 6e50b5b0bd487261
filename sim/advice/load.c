/*
 * The rate is the renewal density: the sum, over retries, of the density of each one's time.
 *
 * With jitter=once, retry k is uniform on a window as wide as the first delay, so the rate is a
 * count of windows. `fixed:base=125s,jitter=once` has 1/125 a second throughout.
 *
 * Otherwise each retry's distribution is the last one's, averaged over the next window, on a grid.
 * With full jitter on a fixed interval, the rate climbs to e / base just as the first window
 * closes, and then settles at 2 / base. Delays that never shrink always peak within their first few
 * windows.
 */
#include "sim/advice/objective.h"

#include "common/units.h"
#include "sim/model/walk.h"

#include <math.h>

enum { STEPS = 384, STEPS_A_WINDOW = 64, MOST_RETRIES = 200, FIRST_STARTS = 4 };

static const double INSTANT = 1e-9; /* in seconds or steps; it keeps a divisor above zero */
static const double NARROWEST_WINDOW = 1e-6;  /* in steps */
static const double FEW_CLIENTS = 1e-5;       /* a share too small to move the peak */
static const double DECORRELATED_BIAS = 1.08; /* the peak of real clients ÷ that of next_window() */

/* The retries expected in the second from `from`, where retry k is uniform on `width` from t(k). */
static double retries_in_second(Walk walk, double from, double width)
{
    enum { MOST_COUNTED = 10000 };
    double sum = 0;
    for (int i = 0; i < MOST_COUNTED; i++) {
        const double start = walk.at_ns / NS_PER_SECOND - from;
        if (start >= 1)
            return sum;
        sum += width > 0 ? fmax(fmin(start + width, 1) - fmax(start, 0), 0) / width : start >= 0;
        if (walk_next(&walk) != FIBRETRY_RETRY)
            return sum;
    }
    return sum / fmin(fmax(walk.at_ns / NS_PER_SECOND - from, INSTANT), 1);
}

static double peak_of_windows(const fibretry_policy *policy, double attempt_time)
{
    const double width =
        (double)fibretry_delay_window(policy, 1).high_ns / NS_PER_SECOND * policy_is_random(policy);
    Walk walk = walk_start(policy, DELAYS_SHORTEST, attempt_time);
    double peak = 0;
    /* The busiest second starts as a window opens. `open` is the earliest that is still open then.
     * A list's delays may shrink, so that its windows pile up later than a family's do. */
    const uint64_t starts =
        FIRST_STARTS + (policy->family == FIBRETRY_LIST ? policy->delay_count + MOST_RETRIES : 0);
    for (Walk open = walk; walk.retry < starts && walk_next(&walk) == FIBRETRY_RETRY;) {
        while (open.retry == 0 ||
               (open.retry < walk.retry && open.at_ns + width * NS_PER_SECOND <= walk.at_ns))
            walk_next(&open);
        peak = fmax(peak, retries_in_second(open, walk.at_ns / NS_PER_SECOND, width));
    }
    return peak;
}

/* A function on the grid, straight between its points; 0 before them, and level after. */
static double value_at(const double *values, double place)
{
    if (place <= 0 || place >= STEPS)
        return place <= 0 ? 0 : values[STEPS];
    const size_t below = (size_t)place;
    return values[below] + (place - (double)below) * (values[below + 1] - values[below]);
}

/* Decorrelated delays depend on each other, so they get a uniform window with the density that
 * they have at their low end, which is what decides the peak. */
static void next_window(const fibretry_policy *policy, uint64_t retry, double *low, double *high)
{
    const fibretry_window window = fibretry_delay_window(policy, retry);
    const double base = *low;
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED && retry > 1) {
        *high = fmin(base + 3 * (*high - base) / log((3 * *high - base) / (2 * base)),
                     (double)window.high_ns / NS_PER_SECOND);
        return;
    }
    *low = (double)window.low_ns / NS_PER_SECOND;
    *high = (double)window.high_ns / NS_PER_SECOND;
}

typedef struct {
    double step;               /* in seconds */
    double done[STEPS + 1];    /* the share of clients that have made the latest retry */
    double retries[STEPS + 1]; /* made in all, by then */
    double rate[STEPS + 1];
} Grid;

/* `low` and `high` are in steps. The first retry follows time 0 itself. */
static void add_retry(Grid *grid, double low, double high, bool is_first)
{
    double integral[STEPS + 1] = {0};
    double before[STEPS + 1];
    for (size_t i = 0; i <= STEPS; i++) {
        before[i] = is_first ? 1 : grid->done[i];
        integral[i] = i > 0 ? integral[i - 1] + (before[i - 1] + before[i]) / 2 : 0;
    }
    const double width = fmax(high - low, NARROWEST_WINDOW);
    for (size_t i = 0; i <= STEPS; i++) {
        const double from = (double)i - low - width;
        const double to = (double)i - low;
        const double share = is_first ? to >= -INSTANT && from <= INSTANT
                                      : value_at(before, to) - value_at(before, from);
        grid->done[i] = (value_at(integral, to) - value_at(integral, from)) / width;
        grid->retries[i] += grid->done[i];
        grid->rate[i] += share / (width * grid->step);
    }
}

static double peak_on_grid(const fibretry_policy *policy, double attempt_time, double step)
{
    Grid grid = {.step = step};
    double low = 0;
    double high = 0;
    for (uint64_t retry = 1; retry <= policy->retries && retry <= MOST_RETRIES &&
                             (retry == 1 || grid.done[STEPS] > FEW_CLIENTS);
         retry++) {
        next_window(policy, retry, &low, &high);
        const double attempt = retry > 1 ? attempt_time : 0;
        add_retry(&grid, (low + attempt) / step, (high + attempt) / step, retry == 1);
    }
    /* Where a second spans several steps, it evens out the peaks within it. */
    double peak = 0;
    for (size_t i = 0; i <= STEPS; i++)
        peak = fmax(peak, step < 0.25
                              ? (value_at(grid.retries, (double)i + 1 / step) - grid.retries[i]) /
                                    fmin(STEPS * step, 1)
                              : grid.rate[i]);
    return peak;
}

double load_peak_rate(const fibretry_policy *policy, double attempt_time)
{
    fibretry_policy endless = *policy;
    endless.deadline_ns = FIBRETRY_NEVER;
    if (!policy_is_random(policy) || policy->jitter == FIBRETRY_JITTER_ONCE)
        return peak_of_windows(&endless, attempt_time);
    const double first = (double)fibretry_delay_window(policy, 1).high_ns / NS_PER_SECOND;
    double peak = peak_on_grid(&endless, attempt_time, fmax(first, INSTANT) / STEPS_A_WINDOW);

    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED && policy->retries > 1)
        peak *= DECORRELATED_BIAS;
    /* Under a cap below three times the base, some clients wait just the cap, and so keep in step.
     */
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED && policy->retries > 0)
        peak += fmax(3 - (double)policy->cap_ns / (double)policy->base_ns, 0) / 2;
    if (policy->family != FIBRETRY_LIST)
        return peak;
    Walk walk = walk_start(&endless, DELAYS_LONGEST, attempt_time); /* a list may shrink */
    while (walk.retry < policy->delay_count + FIRST_STARTS && walk_next(&walk) == FIBRETRY_RETRY)
        peak = fmax(peak, walk.retry < policy->delay_count
                              ? 0
                              : NS_PER_SECOND /
                                    (walk_delay_ns(&(Walk){.policy = policy, .delays = DELAYS_MEAN},
                                                   walk.retry) +
                                     (double)walk.attempt_ns));
    return fmax(peak, peak_on_grid(&endless, attempt_time,
                                   fmax(walk.at_ns / NS_PER_SECOND, INSTANT) / STEPS));
}
