/* Each family at its very best, and the best schedule of all: what the advice is measured against.
 */
#ifndef SIM_ADVICE_TUNING_H
#define SIM_ADVICE_TUNING_H

#include "sim/advice/optimum.h"
#include "sim/advice/search.h"

enum { TUNED_FIXED, TUNED_LINEAR, TUNED_FIBONACCI, TUNED_EXPONENTIAL, TUNED_FAMILIES };
extern const fibretry_family TUNED_FAMILY[TUNED_FAMILIES];

/* The exponential has this factor, or with 0 its best. */
void tune_families(const Objective *objective, double factor, Point tuned[TUNED_FAMILIES]);

/* The optimum, or what polishing makes of the best of these if that is better. Free its storage. */
Optimum tune_optimum(const Objective *objective, const Point tuned[TUNED_FAMILIES]);

enum { FRONTIER_POINTS = 9 };

/* The best trade of retries against lag at one price. */
typedef struct {
    double price;
    Candidate best[TUNED_FAMILIES + 1]; /* of each family, and then the optimum */
} FrontierPoint;

/* From a sixteenth of the price to sixteen times it. `tuned` are the best at that price. */
void tune_frontier(FrontierPoint points[FRONTIER_POINTS], const Objective *given,
                   const Point tuned[TUNED_FAMILIES]);

/* An objective that is at most this share above another is no reason to change a policy. */
#define GOOD_ENOUGH 0.05

/*
 * This share of a policy's objective. Losses that no policy can avoid count only up to a bound, or
 * under a limit of days they would excuse an hour's needless wait.
 */
double tiers_margin(const Objective *objective, const Means *means, double share);

/* The policy to recommend, or the nearest to the goal. It scores OVER_LIMIT if none is allowed. */
Point tiers_recommend(const Objective *objective, const fibretry_policy *optimum);

#endif
