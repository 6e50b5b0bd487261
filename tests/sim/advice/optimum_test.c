#include "sim/advice/optimum.h"
#include "sim/advice/tuning.h"
#include "sim/client/evaluate.h"
#include "sim/model/distribution.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static double exact_objective(const fibretry_policy *policy, const char *spec, double price)
{
    const Recovery recovery = recovery_of(spec);
    Means means;
    means = exact_means(policy, &recovery, &(Calls){0});
    return means.mean[METRIC_LAG] + price * means.mean[METRIC_RETRIES];
}

Test(optimum, known_solutions)
{
    const struct {
        const char *spec;
        double price, objective, times[10];
    } cases[] = {
        {"uniform:max=100", 2, 14.350, {19, 36, 51, 64, 75, 84, 91, 96, 99, 100}},
        {"exponential:mean=100", 2, 21.355, {19.355, 38.71, 58.065}},
        {"weibull:shape=2,scale=500", 10, 89.103, {205.6, 307.6, 392.3}},
        {"constant:time=1234.5", 1, 1, {1234.5}},
        {"uniform:min=1h,max=3700s", 2, 14.350, {3619, 3636}},
        {"uniform:max=100ms", 0.002, 0.014350, {0.019, 0.036}},
        {"exponential:mean=1d", 0.001, sqrt(2 * 0.001 * 86400), {0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Survival survival = table_of(cases[i].spec);
        const Optimum optimum =
            optimum_find(&(Objective){.survival = &survival, .goal = {.price = cases[i].price}});
        assert_near(exact_objective(&optimum.policy, cases[i].spec, cases[i].price),
                    cases[i].objective, 3e-4, cases[i].spec);
        double time = 0;
        for (size_t k = 0; k < 10 && cases[i].times[k] > 0; k++) {
            time += (double)fibretry_nominal_delay(&optimum.policy, k + 1) / 1e9;
            assert_near(time, cases[i].times[k], 0.003, cases[i].spec);
        }
        g_free(optimum.storage);
        survival_free(&survival);
    }
}

/* With delays that follow the hazard, the objective on [0, M] tends to (2/3) sqrt(2 price M). */
Test(optimum, a_list_that_is_cut_short_knows_its_shortfall)
{
    Survival survival = table_of("uniform:max=1h");
    const Optimum optimum =
        optimum_find(&(Objective){.survival = &survival, .goal = {.price = 1e-6}});
    cr_assert_gt(optimum.shortfall, 0);
    assert_near(exact_objective(&optimum.policy, "uniform:max=1h", 1e-6) - optimum.shortfall,
                2 * sqrt(2e-6 * 3600) / 3, 0.002, "objective");
    g_free(optimum.storage);
    survival_free(&survival);
}

Test(optimum, for_every_distribution_the_table_is_right_and_no_family_does_better)
{
    for (const Distribution *const *kind = DISTRIBUTIONS; *kind; kind++) {
        const char *spec = (*kind)->example;
        Survival survival = table_of(spec);
        const Optimum optimum =
            optimum_find(&(Objective){.survival = &survival, .goal = {.price = 3}});
        Point tuned[TUNED_FAMILIES];
        tune_families(&(Objective){.survival = &survival, .goal = {.price = 3}}, 0, tuned);
        const double best = exact_objective(&optimum.policy, spec, 3);
        for (size_t f = 0; f < TUNED_FAMILIES; f++) {
            assert_near(tuned[f].scored.objective,
                        exact_objective(&tuned[f].scored.policy, spec, 3), 2e-4, spec);
            cr_assert(tuned[f].scored.objective >= best * 0.9998 &&
                      tuned[f].scored.objective <= tuned[0].scored.objective);
        }
        g_free(optimum.storage);
        survival_free(&survival);
    }
}

/* Retries are so many that the best factor is barely above 1. */
Test(optimum, the_tuned_exponential_can_grow_slowly)
{
    Survival survival = table_of("heroku-incidents");
    const Objective objective = {.survival = &survival, .goal = {.price = 1}};
    Point tuned[TUNED_FAMILIES];
    tune_families(&objective, 0, tuned);
    const fibretry_policy slow = policy_of("exponential:base=90s,factor=1.004,cap=330s");
    cr_assert_leq(tuned[TUNED_EXPONENTIAL].scored.objective,
                  objective_score(&objective, &slow).objective);
    survival_free(&survival);
}

Test(optimum, no_policy_picked_at_random_beats_its_tuned_family)
{
    Survival survival = table_of("lognormal:median=1m,sigma=2");
    Point tuned[TUNED_FAMILIES];
    tune_families(&(Objective){.survival = &survival, .goal = {.price = 30}}, 0, tuned);
    Random random = random_stream(1, STREAM_JITTER, 0);
    for (size_t i = 0; i < 8000; i++) {
        fibretry_policy policy = tuned[i % TUNED_FAMILIES].scored.policy;
        policy.base_ns = llround(1e9 * pow(500, random_unit(&random)));
        policy.cap_ns = llround((double)policy.base_ns * pow(300, random_unit(&random)));
        policy.factor = 1 + pow(0.01, random_unit(&random));
        cr_assert_geq(
            objective_score(&(Objective){.survival = &survival, .goal = {.price = 30}}, &policy)
                .objective,
            tuned[i % TUNED_FAMILIES].scored.objective * 0.9999);
    }
    survival_free(&survival);
}

/* With a negligible price, R retries on [0, M] are evenly spaced, and the lag is M / 2R. */
Test(optimum, a_limit_on_retries_is_met_exactly_however_high)
{
    static const uint64_t limits[] = {1, 2, 11, 3000};
    Survival survival = table_of("uniform:max=1h");
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const Objective objective = {
            .survival = &survival,
            .goal = {
                .price = 1e-6, .last_start = 3600, .max_retries = limits[i], .give_up_price = 1e6}};
        const Candidate best = optimum_score(&objective);
        assert_near((double)best.policy.retries, (double)limits[i], 0, "retries");
        assert_near(best.means.mean[METRIC_LAG], 1800 / (double)limits[i], 0.01, "lag");
    }
    survival_free(&survival);
}
