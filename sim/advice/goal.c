#include "sim/advice/goal.h"

#include "sim/advice/optimum.h"

#include <math.h>

static const double LOWEST_PRICE = 1e-9;
static const double HIGHEST_PRICE = 1e9;

static double mean_of(const Goal *goal, Toll toll)
{
    return goal->kind == GOAL_RETRIES ? toll.retries : toll.lag;
}

bool goal_is_met(const Goal *goal, Toll toll)
{
    return goal->kind == GOAL_PRICE || mean_of(goal, toll) <= goal->limit * (1 + 1e-9) + 1e-12;
}

static bool toll_at(double price, const Survival *survival, Toll *toll, Error *error)
{
    Optimum optimum;
    const bool ok = optimum_find(&optimum, survival, price, error);
    if (ok)
        *toll = survival_toll(survival, &optimum.policy);
    optimum_free(&optimum);
    return ok;
}

static bool refuse(const Goal *goal, Toll nearest, Error *error)
{
    /* Rounded up, so that the figure can be used as it is printed. */
    const double mean = mean_of(goal, nearest);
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
    Toll toll;
    if (!toll_at(meeting, survival, &toll, error))
        return false;
    if (!goal_is_met(goal, toll))
        return refuse(goal, toll, error);
    if (!toll_at(missing, survival, &toll, error))
        return false;
    if (goal_is_met(goal, toll))
        return true;

    /* The margin covers the table's error, so that the exact figure meets the limit too. */
    Goal stricter = *goal;
    stricter.limit =
        goal->kind == GOAL_RETRIES ? 1 + (goal->limit - 1) * 0.9998 : goal->limit * 0.9998;
    while (fabs(log(meeting / missing)) > 2e-4) {
        const double price = sqrt(meeting * missing);
        if (!toll_at(price, survival, &toll, error))
            return false;
        *(goal_is_met(&stricter, toll) ? &meeting : &missing) = price;
    }
    goal->price = meeting;
    return true;
}
