/* The policy to recommend: the most ordinary one that is nearly as good as any. */
#ifndef SIM_ADVICE_TIERS_H
#define SIM_ADVICE_TIERS_H

#include "sim/advice/search.h"

/* An objective that is at most this share above another is no reason to change a policy. */
#define GOOD_ENOUGH 0.05

/*
 * This share of a policy's objective. Losses that no policy can avoid count only up to a bound, or
 * under a limit of days they would excuse an hour's needless wait.
 */
double tiers_margin(const Objective *objective, const Means *means, double share);

/* If none meets the goal, the nearest. Its objective is at least OVER_LIMIT if none is allowed. */
Point tiers_recommend(const Objective *objective, const fibretry_policy *optimum);

#endif
