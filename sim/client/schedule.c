#include "sim/client/schedule.h"

#include "common/array.h"
#include "sim/model/walk.h"

#include <math.h>
#include <stdlib.h>

/* Sets what follows the table, which ends where the walk stands. */
static void finish(Schedule *schedule, const Walk *walk)
{
    const double gap_ns = walk_delay_ns(walk, walk->retry + 1) + (double)walk->attempt_ns;
    schedule->stands_still = gap_ns == 0;
    schedule->steady_ns = gap_ns > 0 ? gap_ns : 1;
    schedule->limit = (double)schedule->count + walk_retries_left(walk);
    /* After zero delays, no later retry outlasts more than the last one did. */
    schedule->last_retry = gap_ns > 0 ? schedule->limit : (double)schedule->count;
    schedule->last_ns = schedule_retry(schedule, schedule->last_retry).at_ns;
}

bool schedule_build(Schedule *schedule, const fibretry_policy *policy, const Calls *calls,
                    double reach_ns, Error *error)
{
    *schedule = (Schedule){0};
    /* The first retry follows no attempt and may meet a blip, so with real calls it is in the
     * table. */
    const uint64_t changing = fibretry_steady_retry(policy);
    const uint64_t steady = changing > 1 || calls_are_ideal(calls) ? changing : 2;
    double spare = calls_most_blips(calls);
    size_t capacity = 0;
    Walk walk = walk_start(policy, DELAYS_SHORTEST, calls->attempt_time);
    do {
        ScheduledRetry *table =
            array_reserve(schedule->table, &capacity, walk.retry + 1, sizeof *table);
        if (!table) {
            schedule_free(schedule);
            return fail_memory(error);
        }
        schedule->table = table;
        schedule->count = walk.retry;
        table[walk.retry] = (ScheduledRetry){walk.at_ns, walk.gap_ns};
        schedule->is_complete = walk.retry + 1 >= steady ||
                                (walk.at_ns > reach_ns && spare-- <= 0) ||
                                walk_next(&walk) != FIBRETRY_RETRY;
    } while (!schedule->is_complete && schedule->count < LONGEST_SCHEDULE_TABLE);
    finish(schedule, &walk);
    return true;
}

void schedule_free(Schedule *schedule)
{
    free(schedule->table);
    *schedule = (Schedule){0};
}

ScheduledRetry schedule_retry(const Schedule *schedule, double retry)
{
    const double beyond = retry - (double)schedule->count;
    if (beyond <= 0)
        return schedule->table[(size_t)retry];
    return (ScheduledRetry){schedule->table[schedule->count].at_ns + beyond * schedule->steady_ns,
                            schedule->steady_ns};
}

double schedule_first_from(const Schedule *schedule, double time_ns)
{
    const double beyond_ns = time_ns - schedule->table[schedule->count].at_ns;
    if (beyond_ns > 0)
        return (double)schedule->count + fmax(ceil(beyond_ns / schedule->steady_ns), 1);
    return (double)schedule_search(schedule->table, 0, schedule->count, time_ns);
}

double schedule_lag_ns(const Schedule *schedule, double time_ns)
{
    const double beyond_ns = time_ns - schedule->table[schedule->count].at_ns;
    if (beyond_ns <= 0)
        return schedule_retry(schedule, schedule_first_from(schedule, time_ns)).at_ns - time_ns;
    const double since_retry_ns = fmod(beyond_ns, schedule->steady_ns);
    return since_retry_ns > 0 ? schedule->steady_ns - since_retry_ns : 0;
}
