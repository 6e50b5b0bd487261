#include "sim/advice/objective.h"

#include "sim/advice/load.h"
#include "sim/model/walk.h"

#include <math.h>

/* Past this many retries, a policy needs a deadline to show that it keeps to a limit. */
enum { MOST_COUNTED_RETRIES = 10000 };

static bool is_in_space(const Space *space, const fibretry_policy *policy, double attempt_time)
{
    if ((double)policy->base_ns < round(space->min_delay * NS_PER_SECOND) ||
        (space->target && !target_can_run(space->target, &(Export){.policy = *policy}, NULL)) ||
        (space->max_rate > 0 &&
         load_peak_rate(policy, attempt_time) > space->max_rate * (1 + ROUNDING_ERROR)))
        return false;
    return !space->backs_off ||
           (policy->cap_ns / LEAST_CAP_RATIO >= policy->base_ns &&
            (policy->family == FIBRETRY_FIBONACCI ||
             (policy->family == FIBRETRY_EXPONENTIAL && policy->factor >= LEAST_FACTOR)));
}

static int64_t last_start_ns(const Objective *objective)
{
    return llround(fmin(objective->goal.last_start * NS_PER_SECOND, LONGEST_NS));
}

static bool retries_end_in_time(const Objective *objective, const fibretry_policy *policy)
{
    if (policy->retries > MOST_COUNTED_RETRIES)
        return false;
    Walk walk = walk_start(policy, DELAYS_LONGEST, objective->survival->calls.attempt_time);
    while (walk.retry < policy->retries && walk.at_ns <= (double)last_start_ns(objective))
        walk_leap(&walk, 1);
    return walk.at_ns <= (double)last_start_ns(objective);
}

bool objective_permits(const Objective *objective, const fibretry_policy *policy)
{
    const Goal *goal = &objective->goal;
    if (!goal_has_limits(goal))
        return true;
    const double attempt_time = objective->survival->calls.attempt_time;
    const bool is_few_enough = goal->max_retries == 0 || policy->retries <= goal->max_retries ||
                               walk_most_retries(policy, attempt_time) <= (double)goal->max_retries;
    return is_few_enough && (policy->deadline_ns <= last_start_ns(objective) ||
                             retries_end_in_time(objective, policy));
}

void objective_impose(const Objective *objective, fibretry_policy *policy)
{
    const Goal *goal = &objective->goal;
    if (!goal_has_limits(goal))
        return;
    if (goal->max_retries > 0 && policy->retries > goal->max_retries)
        policy->retries = goal->max_retries;
    policy->deadline_ns =
        retries_end_in_time(objective, policy) ? FIBRETRY_NEVER : last_start_ns(objective);
    if (objective->space.target && !objective->space.target->has_deadline) {
        policy->retries =
            policy->retries < MOST_COUNTED_RETRIES ? policy->retries : MOST_COUNTED_RETRIES;
        policy->retries =
            (uint64_t)walk_fewest_retries(policy, objective->survival->calls.attempt_time);
        policy->deadline_ns = FIBRETRY_NEVER;
    }
}

double objective_unsaved(const Objective *objective)
{
    const Survival *survival = objective->survival;
    return goal_has_limits(&objective->goal) ? survival->points[survival->count - 1].share : 0;
}

/* The other mean, with the limited one to break ties. A wider miss of the limit scores worse. */
static double value_under_mean_limit(const Objective *objective, const Means *means)
{
    static const double TIE_WEIGHT = 0.01;
    const Goal *goal = &objective->goal;
    /* On the table, a retry right at a constant recovery still has a lag of about this. */
    const double blur =
        goal->kind == GOAL_LAG ? ROUNDING_ERROR * objective->survival->points[0].excess : 0;
    const double excess = goal_mean(goal, means) - blur - goal->limit * (1 + ROUNDING_ERROR);
    if (!(excess <= 0))
        return MISSED_GOAL * (1 + log1p(excess));
    const double lag = means->mean[METRIC_LAG];
    const double load = goal->price * means->mean[METRIC_RETRIES];
    return goal->kind == GOAL_LAG ? load + TIE_WEIGHT * lag : lag + TIE_WEIGHT * load;
}

Candidate objective_score(const Objective *objective, const fibretry_policy *policy)
{
    Candidate candidate = {*policy, UNKNOWN_MEANS, HUGE_VAL};
    if (!objective_permits(objective, policy) ||
        !is_in_space(&objective->space, policy, objective->survival->calls.attempt_time))
        return candidate;
    const Evaluator evaluator = {.table = objective->survival,
                                 .paths = objective->is_rough ? 0 : SEARCH_PATHS};
    evaluate(&evaluator, policy, &candidate.means, NULL);
    const Goal *goal = &objective->goal;
    candidate.objective = goal->kind == GOAL_PRICE
                              ? goal_value(goal, &candidate.means) -
                                    goal->give_up_price * objective_unsaved(objective)
                              : value_under_mean_limit(objective, &candidate.means);
    return candidate;
}

Objective objective_priced(const Objective *objective)
{
    Objective priced = {.survival = objective->survival, .goal = objective->goal};
    priced.goal.kind = GOAL_PRICE;
    return priced;
}

double goal_value(const Goal *goal, const Means *means)
{

    const double lag = means->mean[METRIC_LAG];
    if (goal_has_limits(goal))
        return (isnan(lag) ? 0 : lag * (1 - means->gave_up)) + goal->price * means->retries_made +
               goal->give_up_price * means->gave_up;
    return means->gave_up < TIE ? lag + goal->price * means->mean[METRIC_RETRIES] : (double)NAN;
}

double goal_mean(const Goal *goal, const Means *means)
{
    return means->mean[goal->kind == GOAL_RETRIES ? METRIC_RETRIES : METRIC_LAG];
}

bool goal_is_met(const Goal *goal, const Means *means)
{
    static const double NO_LAG = 1e-12; /* seconds */
    return goal->kind == GOAL_PRICE ||
           goal_mean(goal, means) <= goal->limit * (1 + ROUNDING_ERROR) + NO_LAG;
}
