/* What a policy is judged by. The searches know nothing else about what the user wants. */
#ifndef SIM_ADVICE_OBJECTIVE_H
#define SIM_ADVICE_OBJECTIVE_H

#include "sim/client/evaluate.h"

typedef enum { GOAL_PRICE, GOAL_RETRIES, GOAL_LAG } GoalKind;

/* A price for a retry, or a limit on a mean, from which a price follows. */
typedef struct {
    GoalKind kind;
    double limit; /* on mean retries, or on mean lag in seconds */
    double price; /* the seconds of lag that one retry is worth */
} Goal;

typedef struct {
    const Survival *survival;
    Goal goal;
    double factor; /* of exponential backoff; 0 to tune it */
} Objective;

typedef struct {
    fibretry_policy policy;
    Means means;
    double objective; /* lower is better */
} Candidate;

Candidate objective_score(const Objective *objective, const fibretry_policy *policy);

/* Mean lag + price × mean retries. NaN for a policy that gives up: no price makes it comparable. */
double goal_value(const Goal *goal, const Means *means);

/* The mean that the goal limits. */
double goal_mean(const Goal *goal, const Means *means);
bool goal_is_met(const Goal *goal, const Means *means);

#endif
