#include "sim/client/schedule.h"

#include "sim/model/walk.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Sets what follows the table, which ends where the walk stands. */
static void finish(Schedule *schedule, const Walk *walk)
{
    const double gap_ns = walk_delay_ns(walk, walk->retry + 1) + (double)walk->attempt_ns;
    schedule->stands_still = gap_ns == 0;
    schedule->steady_ns = gap_ns > 0 ? gap_ns : 1;
    schedule->limit = (double)schedule->count + walk_retries_left(walk);
    /* Retries without a delay all come at once, so they outlast no further outage. */
    schedule->last_retry = gap_ns > 0 ? schedule->limit : (double)schedule->count;
    schedule->last_ns = schedule_retry(schedule, schedule->last_retry).at_ns;
}

Schedule schedule_build(const fibretry_policy *policy, const Calls *calls, double reach_ns)
{
    assert(!policy_is_random(policy));
    Walk walk = walk_start(policy, DELAYS_SHORTEST, calls->attempt_time);
    /* With real calls the first retry is special, as no attempt's time comes before it. */
    const bool is_ideal = calls_are_ideal(calls) && walk.attempt_ns == 0;
    const uint64_t steady = MAX(fibretry_steady_retry(policy), is_ideal ? 1U : 2U);
    double spare = calls_most_blips(calls); /* retries that are tabulated past the reach */
    GArray *table = g_array_new(false, false, sizeof(ScheduledRetry));
    Schedule schedule = {0};
    do {
        g_array_append_vals(table, &(ScheduledRetry){walk.at_ns, walk.gap_ns}, 1);
        schedule.count = walk.retry;
        schedule.is_complete = walk.retry + 1 >= steady ||
                               (walk.at_ns > reach_ns && spare-- <= 0) ||
                               walk_next(&walk) != FIBRETRY_RETRY;
    } while (!schedule.is_complete && schedule.count < LONGEST_SCHEDULE_TABLE);
    schedule.table = (void *)g_array_free(table, false);
    finish(&schedule, &walk);
    return schedule;
}

void schedule_free(Schedule *schedule)
{
    g_free(schedule->table);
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

/* The bisections go in step and without branches, so that the processor overlaps them. */
void schedule_search(const Schedule *schedule, const double *times_ns, size_t count,
                     size_t *retries)
{
    memset(retries, 0, count * sizeof *retries);
    for (size_t left = schedule->count + 1; left > 1; left -= left / 2) {
        const ScheduledRetry *middle = &schedule->table[left / 2 - 1];
        for (size_t i = 0; i < count; i++)
            retries[i] += left / 2 * (middle[retries[i]].at_ns < times_ns[i]);
    }
}

double schedule_first_from(const Schedule *schedule, double time_ns)
{
    const double beyond_ns = time_ns - schedule->table[schedule->count].at_ns;
    if (beyond_ns > 0)
        return (double)schedule->count + fmax(ceil(beyond_ns / schedule->steady_ns), 1);
    size_t retry = 0;
    schedule_search(schedule, &time_ns, 1, &retry);
    return (double)retry;
}

double schedule_lag_ns(const Schedule *schedule, double time_ns)
{
    const double beyond_ns = time_ns - schedule->table[schedule->count].at_ns;
    if (beyond_ns <= 0)
        return schedule_retry(schedule, schedule_first_from(schedule, time_ns)).at_ns - time_ns;
    const double since_retry_ns = fmod(beyond_ns, schedule->steady_ns);
    return since_retry_ns > 0 ? schedule->steady_ns - since_retry_ns : 0;
}
