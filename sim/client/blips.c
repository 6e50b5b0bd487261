/*
 * With the service up, each attempt fails with chance P, so the attempts that are lost to blips are
 * geometric. While delays change, each retry's expectations follow from the next one's. At a steady
 * delay they are the moments of a geometric count, cut off where the policy gives up.
 *
 * At P = 20% and 10 s between retries, a call that finds the service back at retry m still makes
 * 0.25 more retries on average, and waits 2.5 s more.
 */
#include "sim/client/schedule.h"

#include "common/units.h"

#include <glib.h>
#include <math.h>

static Onward steady_onward(const Blips *blips, double retry)
{
    const Schedule *schedule = blips->schedule;
    const double gap = schedule->stands_still ? 0 : schedule->steady_ns / NS_PER_SECOND;
    const double tries = isinf(schedule->limit) ? HUGE_VAL : fmax(schedule->limit - retry + 1, 0);
    const double gave_up = pow(blips->rate, tries);

    /* G failures come before the success. Given G >= tries, it is that plus a fresh G. */
    const double mean = blips->rate / (1 - blips->rate);
    const double square = mean * (1 + 2 * mean);
    const double extra = mean - (gave_up > 0 ? gave_up * (tries + mean) : 0);
    const double extra_square =
        square - (gave_up > 0 ? gave_up * (tries * (tries + 2 * mean) + square) : 0);
    const double retries = retry * (1 - gave_up) + extra;
    return (Onward){1 - gave_up,   gave_up,     retries,
                    retries * gap, extra * gap, (retry * extra + extra_square) * gap};
}

Onward blips_onward(const Blips *blips, double retry)
{
    const Schedule *schedule = blips->schedule;
    if (!blips->table)
        return (Onward){.success = 1,
                        .retries = retry,
                        .cost = retry * schedule_retry(schedule, retry).delay_ns / NS_PER_SECOND};
    return retry <= (double)schedule->count ? blips->table[(size_t)retry]
                                            : steady_onward(blips, retry);
}

Blips blips_prepare(const Schedule *schedule, double failure_rate)
{
    Blips blips = {.schedule = schedule, .rate = failure_rate};
    if (failure_rate == 0)
        return blips;
    blips.table = g_new0(Onward, schedule->count + 1);
    const double p = failure_rate;
    Onward next = steady_onward(&blips, (double)schedule->count + 1);
    double next_gap = schedule->stands_still ? 0 : schedule->steady_ns / NS_PER_SECOND;
    for (size_t retry = schedule->count; retry > 0; retry--) {
        const double gap = schedule->table[retry].delay_ns / NS_PER_SECOND;
        next = blips.table[retry] =
            (Onward){.success = 1 - p + p * next.success,
                     .gave_up = p * next.gave_up,
                     .retries = (1 - p) * (double)retry + p * next.retries,
                     .cost = (1 - p) * (double)retry * gap + p * next.cost,
                     .wait = p * (next.wait + next_gap * next.success),
                     .retries_wait = p * (next.retries_wait + next_gap * next.retries)};
        next_gap = gap;
    }
    return blips;
}
