/*
 * The retry times of a policy without jitter: a table while its delays change, and arithmetic
 * after that. Times are nanoseconds in doubles, which are exact for 104 days and never overflow.
 */
#ifndef SIM_CLIENT_SCHEDULE_H
#define SIM_CLIENT_SCHEDULE_H

#include "fib/retry/fibretry.h"
#include "sim/model/calls.h"

enum { LONGEST_SCHEDULE_TABLE = 1 << 22 };

typedef struct {
    double at_ns;
    double delay_ns; /* since the one before, with any attempt in between */
} ScheduledRetry;

typedef struct {
    ScheduledRetry *table; /* [0] is the first failure, and [k] is retry k */
    size_t count;          /* of retries in the table */
    double steady_ns;      /* every later delay; above zero */
    bool stands_still;     /* the later delays are zero, and `steady_ns` is 1 in their place */
    double limit;          /* the retries that a call makes before it gives up */
    double last_retry;     /* the last that can outlast an outage; infinite without a limit */
    double last_ns;        /* the time of that retry */
    bool is_complete;      /* false if the table was too short to hold the changing delays */
} Schedule;

/* The schedule is right up to `reach_ns`, and for any blips after that, if it is complete. */
Schedule schedule_build(const fibretry_policy *policy, const Calls *calls, double reach_ns);
void schedule_free(Schedule *schedule);

/* Retry numbers are doubles here, because a tiny delay and a long outage can pass 2^64. */
ScheduledRetry schedule_retry(const Schedule *schedule, double retry);

/* The first retry at or after a time, whatever the limits. */
double schedule_first_from(const Schedule *schedule, double time_ns);

/* The same for each of many times, but within the table: its last stands for any later retry. */
void schedule_search(const Schedule *schedule, const double *times_ns, size_t count,
                     size_t *retries);

/* How long after a time that retry comes. Exact however far out the time is. */
double schedule_lag_ns(const Schedule *schedule, double time_ns);

/* What blips add from retry m on, the first with the service up. Calls that give up count as 0. */
typedef struct {
    double success, gave_up;
    double retries;      /* N */
    double cost;         /* N (t(N) - t(N - 1)) */
    double wait;         /* t(N) - t(m) */
    double retries_wait; /* N (t(N) - t(m)) */
} Onward;

typedef struct {
    const Schedule *schedule;
    double rate;
    Onward *table; /* for the retries in the schedule's; NULL at a rate of 0 */
} Blips;

/* Free `table` afterwards. */
Blips blips_prepare(const Schedule *schedule, double failure_rate);

Onward blips_onward(const Blips *blips, double retry);

#endif
