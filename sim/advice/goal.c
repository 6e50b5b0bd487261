/* From a limit on a mean to the price that goes with it. */
#include "sim/advice/objective.h"

#include "sim/advice/optimum.h"

#include <math.h>

static const double LOWEST_PRICE = 1e-9;
static const double HIGHEST_PRICE = 1e9;
static const double ROUGH_PRICE = 0.1; /* how closely it is found, as a share */
static const double FINE_PRICE = 1e-3;
static const double TABLE_ERROR = 2e-4;    /* of a mean on the survival table, as a share */
static const double NEAREST_MARGIN = 2e-3; /* so that a goal that is suggested can be met */

Goal goal_tighten(const Goal *goal, double share)
{
    Goal stricter = *goal;
    const double least = goal->kind == GOAL_RETRIES ? 1 : 0;
    stricter.limit = least + (goal->limit - least) * (1 - share);
    return stricter;
}

bool goal_refuse(const Goal *goal, const Means *nearest, Error *error)
{
    const bool is_lag = goal->kind == GOAL_LAG;
    const double least = is_lag ? 0 : 1;
    const double wanted = least + (goal_mean(goal, nearest) - least) * (1 + NEAREST_MARGIN);
    return fail_input(error,
                      "no policy that fits the other options has a mean %s of %g%s; the nearest "
                      "goal is --mean-%s %g%s",
                      is_lag ? "lag" : "number of retries", goal->limit, is_lag ? " s" : "",
                      is_lag ? "lag" : "retries", round_digits(wanted, FEW_DIGITS, UP),
                      is_lag ? "s" : "");
}

/* The optimum at this price, as the goal scores it. */
static Candidate try_price(const Goal *goal, double price, const Survival *survival, bool is_rough)
{
    Objective objective = {.survival = survival, .goal = *goal, .is_rough = is_rough};
    objective.goal.price = price;
    return optimum_score(&objective);
}

static void bisect(const Goal *goal, const Survival *survival, bool is_rough, double *meeting,
                   double *missing)
{
    while (fabs(log(*meeting / *missing)) > (is_rough ? ROUGH_PRICE : FINE_PRICE)) {
        const double price = sqrt(*meeting * *missing);
        *(try_price(goal, price, survival, is_rough).objective < MISSED_GOAL ? meeting : missing) =
            price;
    }
}

void goal_find_price(Goal *goal, const Survival *survival)
{
    if (goal->kind == GOAL_PRICE)
        return;
    const bool is_lag = goal->kind == GOAL_LAG;
    double meeting = is_lag ? LOWEST_PRICE : HIGHEST_PRICE;
    double missing = is_lag ? HIGHEST_PRICE : LOWEST_PRICE;
    Goal stricter = goal_tighten(goal, TABLE_ERROR);
    /* If even the fewest retries meet a goal for lag, take the lowest price that makes so few. */
    const Candidate idlest = try_price(goal, HIGHEST_PRICE, survival, false);
    if (is_lag && idlest.objective < MISSED_GOAL) {
        stricter =
            (Goal){.kind = GOAL_RETRIES, .limit = idlest.means.mean[METRIC_RETRIES] * (1 + TIE)};
        meeting = HIGHEST_PRICE;
        missing = goal->price;
    }
    bisect(&stricter, survival, true, &meeting, &missing);
    /* The coarse grid may have put the price a little too high or too low. */
    const double widening = exp(meeting > missing ? ROUGH_PRICE : -ROUGH_PRICE);
    meeting *= widening;
    missing /= widening;
    bisect(&stricter, survival, false, &meeting, &missing);
    goal->price = meeting;
}
