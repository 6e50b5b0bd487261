#include "sim/advice/objective.h"

#include "sim/model/walk.h"

#include <math.h>

fibretry_policy space_policy(const Space *space, fibretry_family family, size_t jitter)
{
    fibretry_policy policy = fibretry_policy_of(family);
    policy.jitter = space->jitters[jitter].kind;
    policy.jitter_percent = space->jitters[jitter].percent;
    if (space->target)
        target_adapt_jitter(space->target, &policy);
    return policy;
}

static bool is_in_space(const Space *space, const fibretry_policy *policy)
{
    /* Its first two delays are equal. */
    const bool is_level = policy->family == FIBRETRY_FIBONACCI && policy->retries <= 2;
    Export export = {.policy = *policy};
    export.policy.deadline_ns = FIBRETRY_NEVER; /* it stands for max-time= */
    return (double)policy->base_ns >= round(space->min_delay * NS_PER_SECOND) &&
           !(space->must_grow && is_level) &&
           (!space->target || target_can_run(space->target, &export, NULL));
}

/* Its latest retry ÷ the latest that is allowed; infinite if it makes too many. */
static double share_of_limits(const Objective *objective, const fibretry_policy *policy)
{
    const Goal *goal = &objective->goal;
    const double attempt_time = objective->survival->calls.attempt_time;
    if (!goal_has_limits(goal))
        return 0;
    if (walk_most_retries(policy, attempt_time) > (double)goal_most_retries(goal))
        return HUGE_VAL;
    return walk_latest_retry(policy, attempt_time) / goal->last_start;
}

bool objective_permits(const Objective *objective, const fibretry_policy *policy)
{
    return share_of_limits(objective, policy) <= 1;
}

uint64_t objective_retries_that_fit(const Objective *objective, const fibretry_policy *policy)
{
    const Goal *goal = &objective->goal;
    if (!goal_has_limits(goal))
        return policy->retries;
    fibretry_policy limited = *policy;
    limited.retries = MIN(policy->retries, goal_most_retries(goal));
    limited.deadline_ns = llround(fmin(goal->last_start * NS_PER_SECOND, LONGEST_NS));
    const double attempt_time = objective->survival->calls.attempt_time;
    if (!objective->space.may_run_out)
        return (uint64_t)walk_fewest_retries(&limited, attempt_time);
    const uint64_t most = limited.retries;
    limited.retries = FIBRETRY_UNLIMITED; /* this count includes the first that is too late */
    return (uint64_t)fmin(fmax(walk_retries_within(&limited, attempt_time, HUGE_VAL) - 1, 0),
                          (double)most);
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

/* When the last retry comes, if no time limit stops it. In seconds. */
typedef struct {
    double mean, deviation, shortest, longest, gap;
} LastRetry;

static LastRetry last_retry(const fibretry_policy *policy, double attempt_time)
{
    enum { LEAP_SHARE = 16 };
    Walk walk = walk_start(policy, DELAYS_MEAN, attempt_time);
    double variance = 0;
    double slack = 0;
    while (walk.retry < policy->retries) {
        const uint64_t count = MIN(1 + walk.retry / LEAP_SHARE, policy->retries - walk.retry);
        const fibretry_window window = fibretry_delay_window(policy, walk.retry + (count + 1) / 2);
        const double width = (double)(window.high_ns - window.low_ns) / NS_PER_SECOND;
        variance += (double)count * width * width / 12;
        slack += (double)count * width / 2;
        walk_leap(&walk, count);
    }
    const double mean = walk.at_ns / NS_PER_SECOND;
    return (LastRetry){mean, sqrt(variance), mean - slack, mean + slack,
                       walk.gap_ns / NS_PER_SECOND};
}

/*
 * The share of outages that outlast the last retry, if its time is normal. A search follows few
 * paths of jitter, and would miss the rare one that ends early, although giving up costs so much.
 */
static double share_outlasting(const Objective *objective, LastRetry last)
{
    enum { DEVIATIONS = 5 };
    double share = 0;
    double total = 0;
    for (int z = -DEVIATIONS; z <= DEVIATIONS; z++) {
        double time = fmin(fmax(last.mean + z * last.deviation, last.shortest), last.longest);
        if (time > objective->goal.last_start) /* that retry is not made */
            time = fmin(time - last.gap, objective->goal.last_start);
        const double weight = exp(-z * z / 2.0);
        share += weight * survival_at(objective->survival, fmax(time, 0), &(size_t){0}).share;
        total += weight;
    }
    return share / total;
}

Candidate objective_score(const Objective *objective, const fibretry_policy *policy)
{
    Candidate candidate = {*policy, UNKNOWN_MEANS, HUGE_VAL};
    const Space *space = &objective->space;
    if (!is_in_space(space, policy))
        return candidate;
    const Goal *goal = &objective->goal;
    const bool has_random_end = goal_has_limits(goal) && policy_is_random(policy);
    const LastRetry last = has_random_end
                               ? last_retry(policy, objective->survival->calls.attempt_time)
                               : (LastRetry){0};
    double excess = share_of_limits(objective, policy);
    if (has_random_end &&
        policy->retries <= MOST_LISTED) /* a count that is seldom reached would mislead */
        excess = fmax(excess, last.mean / goal->last_start);
    if (space->max_rate > 0)
        excess = fmax(excess, load_peak_rate(policy, objective->survival->calls.attempt_time) /
                                  (space->max_rate * (1 + ROUNDING_ERROR)));
    if (excess > 1) {
        candidate.objective = OVER_LIMIT * (1 + log(excess));
        return candidate;
    }
    candidate.means =
        paths_means(objective->survival, policy, objective->is_rough ? 0 : SEARCH_PATHS);
    if (has_random_end)
        candidate.means.gave_up = fmax(candidate.means.gave_up, share_outlasting(objective, last));
    candidate.objective = goal->kind == GOAL_PRICE
                              ? goal_value(goal, &candidate.means) -
                                    goal->give_up_price * objective_unsaved(objective)
                              : value_under_mean_limit(objective, &candidate.means);
    return candidate;
}

Objective objective_priced(const Objective *objective)
{
    Objective priced = {
        .survival = objective->survival, .goal = objective->goal, .is_rough = objective->is_rough};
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
