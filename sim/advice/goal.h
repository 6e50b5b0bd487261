/* What the user wants: a price for a retry, or a limit on a mean, from which a price follows. */
#ifndef SIM_ADVICE_GOAL_H
#define SIM_ADVICE_GOAL_H

#include "sim/client/survival.h"

typedef enum { GOAL_PRICE, GOAL_RETRIES, GOAL_LAG } GoalKind;

typedef struct {
    GoalKind kind;
    double limit; /* on mean retries, or on mean lag in seconds */
    double price; /* the seconds of lag that one retry is worth */
} Goal;

bool goal_is_met(const Goal *goal, Toll toll);

/*
 * Sets the price to the one whose optimum just meets the limit; if every price does, it stays.
 * Refuses a limit that none meets, and names the nearest that one does.
 */
bool goal_find_price(Goal *goal, const Survival *survival, Error *error);

#endif
