#include "sim/advice/objective.h"

#include <math.h>

Candidate objective_score(const Objective *objective, const fibretry_policy *policy)
{
    Candidate candidate = {.policy = *policy};
    evaluate(&(Evaluator){.table = objective->survival}, policy, &candidate.means, NULL);
    candidate.objective = goal_value(&objective->goal, &candidate.means);
    return candidate;
}

double goal_value(const Goal *goal, const Means *means)
{
    static const double NEGLIGIBLE_GIVING_UP = 1e-6;
    return means->gave_up < NEGLIGIBLE_GIVING_UP
               ? means->mean[METRIC_LAG] + goal->price * means->mean[METRIC_RETRIES]
               : (double)NAN;
}

double goal_mean(const Goal *goal, const Means *means)
{
    return means->mean[goal->kind == GOAL_RETRIES ? METRIC_RETRIES : METRIC_LAG];
}

bool goal_is_met(const Goal *goal, const Means *means)
{
    return goal->kind == GOAL_PRICE || goal_mean(goal, means) <= goal->limit * (1 + 1e-9) + 1e-12;
}
