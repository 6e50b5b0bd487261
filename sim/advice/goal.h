/* From a limit on a mean to the price that goes with it. */
#ifndef SIM_ADVICE_GOAL_H
#define SIM_ADVICE_GOAL_H

#include "sim/advice/objective.h"

/*
 * Sets the price to the one whose optimum just meets the limit; if every price does, it stays.
 * Refuses a limit that none meets, and names the nearest that one does.
 */
bool goal_find_price(Goal *goal, const Survival *survival, Error *error);

#endif
