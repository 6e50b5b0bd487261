/* On exponential outages the best schedule is a fixed interval, and its means have closed forms. */
#include "sim/advice/frontier.h"
#include "sim/advice/goal.h"
#include "sim/advice/rounding.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static const char OUTAGES[] = "exponential:mean=100";

/* The price at which this interval is the best one. */
static double price_of(double interval)
{
    return 100 * (expm1(interval / 100) - interval / 100);
}

static double retries_of(double interval)
{
    return -1 / expm1(-interval / 100);
}

Test(goal, finds_the_price_whose_optimum_just_meets_it)
{
    Survival survival = table_of(OUTAGES);
    Goal goals[] = {{.kind = GOAL_RETRIES, .limit = retries_of(25)},
                    {.kind = GOAL_LAG, .limit = 25 * retries_of(25) - 100}};
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        cr_assert(goal_find_price(&goals[i], &survival, &(Error){0}));
        assert_near(goals[i].price, price_of(25), 0.01, "price");
    }
    cr_assert_not(
        goal_find_price(&(Goal){.kind = GOAL_RETRIES, .limit = 0.9}, &survival, &(Error){0}));
    survival_free(&survival);
}

Test(frontier, every_point_lies_on_the_closed_form)
{
    Survival survival = table_of(OUTAGES);
    FrontierPoint points[FRONTIER_POINTS];
    cr_assert(frontier_trace(points, &(Objective){.survival = &survival, .goal.price = 2},
                             &(Execution){.threads = 2}, &(Error){0}));
    for (size_t i = 0; i < FRONTIER_POINTS; i++) {
        const Candidate *fixed = &points[i].tuned[TUNED_FIXED];
        const double interval = (double)fixed->policy.base_ns / 1e9;
        assert_near(points[i].price, 2.0 / 16 * (double)(1U << i), 0, "price");
        assert_near(price_of(interval), points[i].price, 0.03, "interval");
        assert_near(fixed->means.mean[METRIC_RETRIES], retries_of(interval), 1e-3, "retries");
        assert_near(points[i].optimal.mean[METRIC_RETRIES], retries_of(interval), 0.02, "optimum");
    }
    survival_free(&survival);
}

Test(rounding, takes_the_plainest_number_that_loses_next_to_nothing)
{
    static const double cases[][2] = {{19.355, 20}, {58, 60}, {0.104, 0.1}, {35, 35}};
    Survival survival = table_of(OUTAGES);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Objective objective = {.survival = &survival, .goal.price = price_of(cases[i][0])};
        Candidate tuned[TUNED_FAMILIES];
        tune_families(&objective, false, tuned);
        const Candidate plain = rounding_recommend(tuned, &objective);
        cr_assert_eq(plain.policy.family, FIBRETRY_FIXED);
        assert_near((double)plain.policy.base_ns / 1e9, cases[i][1], 1e-12, "plain");
        const Candidate tidy = rounding_tidy(&tuned[TUNED_FIXED], &objective);
        assert_near((double)tidy.policy.base_ns / 1e9, cases[i][0], 0.01, "tidy");
    }
    survival_free(&survival);
}
