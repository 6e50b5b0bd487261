/* On exponential outages the best schedule is a fixed interval, and its means have closed forms. */
#include "sim/advice/objective.h"
#include "sim/advice/tuning.h"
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
        goal_find_price(&goals[i], &survival);
        assert_near(goals[i].price, price_of(25), 0.01, "price");
    }
    survival_free(&survival);
}

Test(frontier, every_point_lies_on_the_closed_form)
{
    Survival survival = table_of(OUTAGES);
    FrontierPoint points[FRONTIER_POINTS];
    const Objective objective = {.survival = &survival, .goal.price = 2};
    Point tuned[TUNED_FAMILIES];
    tune_families(&objective, 0, tuned);
    tune_frontier(points, &objective, tuned);
    for (size_t i = 0; i < FRONTIER_POINTS; i++) {
        const Candidate *fixed = &points[i].best[TUNED_FIXED];
        const double interval = (double)fixed->policy.base_ns / 1e9;
        assert_near(points[i].price, 2.0 / 16 * (double)(1U << i), 0, "price");
        assert_near(price_of(interval), points[i].price, 0.03, "interval");
        assert_near(fixed->means.mean[METRIC_RETRIES], retries_of(interval), 1e-3, "retries");
        assert_near(points[i].best[TUNED_FAMILIES].means.mean[METRIC_RETRIES], retries_of(interval),
                    0.02, "optimum");
    }
    survival_free(&survival);
}

Test(tuning, finds_the_best_fixed_interval)
{
    static const double intervals[] = {19.355, 58, 0.104, 350};
    Survival survival = table_of(OUTAGES);
    for (size_t i = 0; i < COUNT_OF(intervals); i++) {
        Point tuned[TUNED_FAMILIES];
        tune_families(&(Objective){.survival = &survival, .goal.price = price_of(intervals[i])}, 0,
                      tuned);
        assert_near((double)tuned[TUNED_FIXED].delays_ns[BASE] / 1e9, intervals[i], 0.01, "base");
    }
    survival_free(&survival);
}

Test(rounding, known_values)
{
    static const struct {
        double seconds;
        Roundness roundness;
        double down, up;
    } cases[] = {{125, TWO_DIGITS, 120, 130},        {0.1234, TWO_DIGITS, 0.12, 0.13},
                 {601, TWO_DIGITS, 600, 660},        {82380, TWO_DIGITS, 79200, 82800},
                 {130, TWO_DIGITS, 130, 130},        {0.3, VERY_ROUND, 0.2, 0.5},
                 {0.7, VERY_ROUND, 0.5, 1},          {40, VERY_ROUND, 30, 60},
                 {80000, VERY_ROUND, 72000, 86400},  {100, ROUND, 90, 120},
                 {19.35512, PRECISE, 19.355, 19.356}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double ns = round(1e9 * cases[i].seconds);
        cr_assert_eq(round_duration(ns, cases[i].roundness, DOWN), llround(1e9 * cases[i].down),
                     "%zu", i);
        cr_assert_eq(round_duration(ns, cases[i].roundness, UP), llround(1e9 * cases[i].up), "%zu",
                     i);
    }
}

Test(rounding, any_duration_lies_between_its_neighbours_and_they_stay_put)
{
    Random random = random_stream(1, STREAM_JITTER, 0);
    for (int i = 0; i < 20000; i++) {
        const double ns = round(pow(1e18, random_unit(&random)));
        const Roundness roundness = (Roundness)(i % (PRECISE + 1));
        const int64_t down = round_duration(ns, roundness, DOWN);
        const int64_t up = round_duration(ns, roundness, UP);
        cr_assert((double)down <= ns && ns <= (double)up && up <= 3 * down, "%.0f %d", ns,
                  roundness);
        cr_assert_eq(round_duration((double)up, roundness, DOWN), up, "%.0f %d", ns, roundness);
        cr_assert_eq(round_duration((double)down, roundness, UP), down, "%.0f %d", ns, roundness);
    }
}

/* Every ×2 and Fibonacci policy on a dense grid is scored, so none of tier 1 is missed. */
Test(tiers, the_first_tier_is_taken_within_one_percent_of_its_best)
{
    Survival survival = table_of("lognormal:median=2m,sigma=1.5");
    const Objective objective = {
        .survival = &survival, .goal.price = 30, .space = {.min_delay = 0.1, .must_grow = true}};
    double best = HUGE_VAL;
    for (int i = 0; i < 2 * 60 * 60; i++) {
        fibretry_policy policy =
            fibretry_policy_of(i % 2 ? FIBRETRY_FIBONACCI : FIBRETRY_EXPONENTIAL);
        policy.base_ns = llround(1e10 * pow(1.05, (double)(i / 2 % 60)));
        policy.cap_ns = llround(2 * (double)policy.base_ns * pow(1.05, (double)(i / 120 % 60)));
        best = fmin(best, objective_score(&objective, &policy).objective);
    }
    const Optimum optimum = optimum_find(&objective);
    cr_assert_lt(best, 1.05 * objective_score(&objective, &optimum.policy).objective);
    const Candidate chosen = tiers_recommend(&objective, &optimum.policy).scored;
    cr_assert(chosen.policy.family == FIBRETRY_FIBONACCI ||
              (chosen.policy.family == FIBRETRY_EXPONENTIAL && chosen.policy.factor == 2));
    cr_assert_leq(chosen.objective, 1.0101 * best);
    g_free(optimum.storage);
    survival_free(&survival);
}
