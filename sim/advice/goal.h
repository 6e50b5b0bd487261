/* From a limit on a mean to the price that goes with it. */
#ifndef SIM_ADVICE_GOAL_H
#define SIM_ADVICE_GOAL_H

#include "sim/advice/objective.h"

/*
 * Sets the price to the one whose optimum just meets the limit. Refuses a limit that none meets,
 * and names the nearest that one does.
 */
bool goal_find_price(Goal *goal, const Survival *survival, Error *error);

/* Lowers the limit by this share of its room, to cover the error of a table. */
Goal goal_tighten(const Goal *goal, double share);

/* Refuses the goal, where `nearest` is the best that `what` ("schedule") can do. */
bool goal_refuse(const Goal *goal, const char *what, const Means *nearest, Error *error);

#endif
