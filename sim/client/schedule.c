#include "sim/client/schedule.h"

#include "common/array.h"
#include "fib/retry/clock.h"

#include <math.h>
#include <stdlib.h>

static int64_t delay_of(const fibretry_policy *policy, uint64_t retry)
{
    return fibretry_delay_window(policy, retry).low_ns;
}

/* Sets what follows the table, which ends `elapsed_ns` after the first failure. */
static void finish(Schedule *schedule, const fibretry_policy *policy, int64_t elapsed_ns)
{
    const int64_t delay = delay_of(policy, schedule->count + 1);
    double more = HUGE_VAL;
    if (policy->retries != FIBRETRY_UNLIMITED)
        more = (double)(policy->retries - schedule->count);
    if (policy->deadline_ns != FIBRETRY_NEVER && delay > 0) {
        const int64_t fitting = (policy->deadline_ns - elapsed_ns) / delay;
        more = fmin(more, (double)fitting);
    }
    if (delay == 0) /* no later retry can do better than the last one did */
        more = 0;
    schedule->steady_ns = delay > 0 ? (double)delay : 1;
    schedule->last_retry = (double)schedule->count + more;
    schedule->last_ns = schedule_retry(schedule, schedule->last_retry).at_ns;
}

bool schedule_build(Schedule *schedule, const fibretry_policy *policy, double reach_ns,
                    Error *error)
{
    *schedule = (Schedule){0};
    const uint64_t steady = fibretry_steady_retry(policy);
    size_t capacity = 0;
    int64_t elapsed_ns = 0; /* exact until it saturates */
    ScheduledRetry latest = {0, 0};
    for (size_t retry = 1;; retry++) {
        ScheduledRetry *table = array_reserve(schedule->table, &capacity, retry, sizeof *table);
        if (!table) {
            schedule_free(schedule);
            return fail_memory(error);
        }
        schedule->table = table;
        schedule->count = retry - 1;
        table[schedule->count] = latest;

        const int64_t delay = delay_of(policy, retry);
        schedule->is_complete = retry >= steady || latest.at_ns > reach_ns ||
                                fibretry_decide(policy, retry, elapsed_ns, delay) != FIBRETRY_RETRY;
        if (schedule->is_complete || retry > LONGEST_SCHEDULE_TABLE)
            break;
        elapsed_ns = fibretry_add(elapsed_ns, delay);
        latest.delay_ns = (double)delay;
        latest.at_ns = elapsed_ns < INT64_MAX ? (double)elapsed_ns : latest.at_ns + latest.delay_ns;
    }
    finish(schedule, policy, elapsed_ns);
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
