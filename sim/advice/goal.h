/* From a limit on a mean to the price that goes with it. */
#ifndef SIM_ADVICE_GOAL_H
#define SIM_ADVICE_GOAL_H

#include "sim/advice/objective.h"

/* Sets the price to the one whose optimum just meets the limit, or else comes nearest to it. */
void goal_find_price(Goal *goal, const Survival *survival);

/* Lowers the limit by this share of its room, to cover the error of a table. */
Goal goal_tighten(const Goal *goal, double share);

/* Refuses the goal, and names one that is met by the policy that comes nearest. */
bool goal_refuse(const Goal *goal, const Means *nearest, Error *error);

#endif
