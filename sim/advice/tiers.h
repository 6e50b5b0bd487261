/* The policy to recommend: the most ordinary one that is nearly as good as any. */
#ifndef SIM_ADVICE_TIERS_H
#define SIM_ADVICE_TIERS_H

#include "sim/advice/search.h"

/* An objective that is at most this share above another is no reason to change a policy. */
#define GOOD_ENOUGH 0.05

/* If none meets the goal, the nearest. Its objective is at least OVER_LIMIT if none is allowed. */
Point tiers_recommend(const Objective *objective, const fibretry_policy *optimum);

#endif
