/* What blips add once the service is back. A blip is an attempt that fails while it is up. */
#ifndef SIM_CLIENT_BLIPS_H
#define SIM_CLIENT_BLIPS_H

#include "sim/client/schedule.h"

/* Expectations from retry m on, the first with the service up. Calls that give up count as 0. */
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
