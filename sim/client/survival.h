/*
 * A mixture's survival function S(t) = P(T > t) as a table of straight pieces. Searches score
 * thousands of policies on it, to about 0.01%; what is reported is scored again exactly.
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
    SurvivalPoint *points; /* from time 0 until next to nothing is left */
    size_t count, capacity;
    double corners[MOST_CORNERS]; /* where a range or a constant ends: good times for a retry */
    size_t corner_count;
} Survival;

/* For outages `scale` times as long as the mixture's, which has a finite mean and no history. */
bool survival_build(Survival *survival, const Mixture *mixture, double scale, Error *error);
void survival_free(Survival *survival);

/* `*piece` starts at 0, and speeds up a run of calls whose times never go back. */
SurvivalPoint survival_at(const Survival *survival, double time, size_t *piece);

/* The first time in the table by which at most this share is left. */
double survival_time_of(const Survival *survival, double share);

/* Mean retries and lag, for nominal delays above zero and without limits. */
Means survival_means(const Survival *survival, const fibretry_policy *policy);

#endif
