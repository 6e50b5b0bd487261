#include "sim/advice/goal.h"

#include "sim/advice/optimum.h"

#include <math.h>

static const double LOWEST_PRICE = 1e-9;
static const double HIGHEST_PRICE = 1e9;
static const double TABLE_ERROR = 2e-4; /* of a mean on the survival table, as a share */

Goal goal_tighten(const Goal *goal, double share)
{
    Goal stricter = *goal;
    const double least = goal->kind == GOAL_RETRIES ? 1 : 0;
    stricter.limit = least + (goal->limit - least) * (1 - share);
    return stricter;
}

bool goal_refuse(const Goal *goal, const char *what, const Means *nearest, Error *error)
{
    /* Rounded up, so that the figure can be used as it is printed. */
    const bool is_lag = goal->kind == GOAL_LAG;
    const double mean = goal_mean(goal, nearest);
    const double least = is_lag ? 0 : 1;
    const double wanted = least + (mean - least) * (1 + 10 * TABLE_ERROR);
    const double unit = pow(10, floor(log10(wanted)) - 2);
    return fail_input(error, "no %s has a mean %s of %g%s; the nearest goal is --mean-%s %g%s",
                      what, is_lag ? "lag" : "number of retries", goal->limit, is_lag ? " s" : "",
                      is_lag ? "lag" : "retries", unit * ceil(wanted / unit - ROUNDING_ERROR),
                      is_lag ? "s" : "");
}

/* The optimum at this price, as the goal scores it. */
static Candidate try_price(const Goal *goal, double price, const Survival *survival)
{
    Objective objective = {.survival = survival, .goal = *goal};
    objective.goal.price = price;
    const Optimum optimum = optimum_find(&objective);
    const Candidate found = objective_score(&objective, &optimum.policy);
    g_free(optimum.storage);
    return found;
}

bool goal_find_price(Goal *goal, const Survival *survival, Error *error)
{
    if (goal->kind == GOAL_PRICE)
        return true;
    double meeting = goal->kind == GOAL_RETRIES ? HIGHEST_PRICE : LOWEST_PRICE;
    double missing = goal->kind == GOAL_RETRIES ? LOWEST_PRICE : HIGHEST_PRICE;
    Candidate found = try_price(goal, meeting, survival);
    if (found.objective >= MISSED_GOAL)
        return goal_refuse(goal, "schedule", &found.means, error);
    found = try_price(goal, missing, survival);
    Goal stricter = goal_tighten(goal, TABLE_ERROR);
    /* If every price meets the goal, the other mean can be at its least. */
    if (found.objective < MISSED_GOAL) {
        if (goal->kind == GOAL_RETRIES)
            return true;
        stricter =
            (Goal){.kind = GOAL_RETRIES, .limit = found.means.mean[METRIC_RETRIES] * (1 + TIE)};
        meeting = HIGHEST_PRICE;
        missing = goal->price;
    }
    while (fabs(log(meeting / missing)) > TABLE_ERROR) {
        const double price = sqrt(meeting * missing);
        found = try_price(&stricter, price, survival);
        *(found.objective < MISSED_GOAL ? &meeting : &missing) = price;
    }
    goal->price = meeting;
    return true;
}
