/*
 * A mixture's survival function S(t) = P(T > t) as a table of straight pieces. Searches score
 * thousands of policies on it, to about 0.01%; without jitter, what is reported is scored again
 * exactly.
 */
#ifndef SIM_CLIENT_SURVIVAL_H
#define SIM_CLIENT_SURVIVAL_H

#include "sim/model/metric.h"
#include "sim/model/mixture.h"

enum { MOST_CORNERS = 16 };

typedef struct {
    double time;
    double share;  /* S(time) */
    double excess; /* the integral of S from here on */
} SurvivalPoint;

typedef struct {
    SurvivalPoint *points; /* from time 0, where the share is below 1 if there are blips */
    size_t count;
    double corners[MOST_CORNERS]; /* where a range or a constant ends: good times for a retry */
    size_t corner_count;
    Calls calls;
} Survival;

/*
 * Of the outages as these calls meet them, up to `until` seconds or to where next to nothing is
 * left. No part may be a history. With an availability they must have a mean, and if `until` is
 * infinite, so must what is met of them.
 */
void survival_build(Survival *survival, const Mixture *mixture, const Calls *calls, double until);

void survival_free(Survival *survival);

/* `*piece` starts at 0, and speeds up a run of calls whose times never go back. */
SurvivalPoint survival_at(const Survival *survival, double time, size_t *piece);

/* The first time in the table by which at most this share is left. */
double survival_time_of(const Survival *survival, double share);

/* Primes: enough paths of jitter to steer a search, and enough to report. */
enum { SEARCH_PATHS = 19, REPORT_PATHS = 4093 };

/*
 * Retries, lag and giving up; the costs are NaN. `paths` is one of the above, or 0 to put every
 * delay in the middle of its window. The delays must not all be zero, and a table that was cut
 * short must reach the policy's last retry.
 */
Means paths_means(const Survival *survival, const fibretry_policy *policy, uint32_t paths);

#endif
