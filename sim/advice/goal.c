#include "sim/advice/goal.h"

#include "sim/advice/optimum.h"

#include <math.h>

static const double LOWEST_PRICE = 1e-9;
static const double HIGHEST_PRICE = 1e9;

static bool optimum_at(double price, const Survival *survival, Means *means, Error *error)
{
    const Objective objective = {.survival = survival, .goal = {.price = price}};
    Optimum optimum;
    const bool ok = optimum_find(&optimum, &objective, error);
    if (ok)
        *means = objective_score(&objective, &optimum.policy).means;
    optimum_free(&optimum);
    return ok;
}

static bool refuse(const Goal *goal, const Means *nearest, Error *error)
{
    /* Rounded up, so that the figure can be used as it is printed. */
    const double mean = goal_mean(goal, nearest);
    const double unit = pow(10, floor(log10(mean)) - 2);
    const bool is_lag = goal->kind == GOAL_LAG;
    return fail_input(
        error, "no schedule has a mean %s of %g%s; the nearest goal is --mean-%s %g%s",
        is_lag ? "lag" : "number of retries", goal->limit, is_lag ? " s" : "",
        is_lag ? "lag" : "retries", unit * ceil(mean / unit - 1e-8), is_lag ? "s" : "");
}

bool goal_find_price(Goal *goal, const Survival *survival, Error *error)
{
    if (goal->kind == GOAL_PRICE)
        return true;
    double meeting = goal->kind == GOAL_RETRIES ? HIGHEST_PRICE : LOWEST_PRICE;
    double missing = goal->kind == GOAL_RETRIES ? LOWEST_PRICE : HIGHEST_PRICE;
    Means means;
    if (!optimum_at(meeting, survival, &means, error))
        return false;
    if (!goal_is_met(goal, &means))
        return refuse(goal, &means, error);
    if (!optimum_at(missing, survival, &means, error))
        return false;
    if (goal_is_met(goal, &means))
        return true;

    /* The margin covers the table's error, so that the exact figure meets the limit too. */
    Goal stricter = *goal;
    stricter.limit =
        goal->kind == GOAL_RETRIES ? 1 + (goal->limit - 1) * 0.9998 : goal->limit * 0.9998;
    while (fabs(log(meeting / missing)) > 2e-4) {
        const double price = sqrt(meeting * missing);
        if (!optimum_at(price, survival, &means, error))
            return false;
        *(goal_is_met(&stricter, &means) ? &meeting : &missing) = price;
    }
    goal->price = meeting;
    return true;
}
