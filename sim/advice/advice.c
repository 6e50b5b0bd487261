#include "sim/advice/advice.h"

#include "sim/model/walk.h"

#include <math.h>

static bool add_to_belief(Advice *advice, size_t s, uint64_t seed, Error *error)
{
    const Scenario *scenario = &advice->scenarios[s];
    if (recovery_tail_index(&scenario->recovery) <= 1)
        return fail_input(error,
                          "recovery '%.80s' has an infinite mean, and so has every policy's "
                          "objective; give it a shape above 1",
                          scenario->name);
    if (!scenario->recovery.durations)
        return mixture_add(&advice->belief, advice->shares[s], &scenario->recovery, error);
    return folds_deal(&advice->folds[s], &scenario->recovery, seed, error) &&
           smoothing_choose(&advice->folds[s], &advice->smoothers[s], error) &&
           smoothing_apply(advice->smoothers[s], &scenario->recovery, advice->shares[s],
                           &advice->belief, error);
}

static bool form_belief(Advice *advice, uint64_t seed, Error *error)
{
    double total = 0;
    for (size_t s = 0; s < advice->scenario_count; s++)
        total += advice->scenarios[s].weight;
    if (total == 0)
        return fail_input(error, "every --weight is 0; give at least one above that");
    for (size_t s = 0; s < advice->scenario_count; s++) {
        advice->shares[s] = advice->scenarios[s].weight / total;
        if (!add_to_belief(advice, s, seed, error))
            return false;
    }
    return survival_build(&advice->survival, &advice->belief, 1, error);
}

bool advice_policies(const Survival *survival, const Goal *goal, Optimum *optimum,
                     fibretry_policy policies[ROW_GIVEN], Error *error)
{
    if (!optimum_find(optimum, survival, goal->price, error))
        return false;
    Candidate tuned[TUNED_FAMILIES];
    tune_families(survival, goal->price, false, tuned);
    policies[ROW_OPTIMAL] = optimum->policy;
    policies[ROW_RECOMMENDED] = rounding_recommend(tuned, survival, goal).policy;
    for (size_t f = 0; f < TUNED_FAMILIES; f++)
        policies[ROW_TUNED + f] = rounding_tidy(&tuned[f], survival, goal->price).policy;
    return true;
}

static bool fill_rows(Advice *advice, const Execution *execution, Error *error)
{
    Optimum optimum;
    fibretry_policy policies[ROW_GIVEN];
    bool ok = advice_policies(&advice->survival, &advice->goal, &optimum, policies, error);
    for (size_t r = 0; ok && r < ROW_GIVEN + advice->given_count; r++) {
        AdviceRow *row = &advice->rows[advice->row_count++];
        ok = (r < ROW_GIVEN
                  ? policy_from_rule(&row->policy, &policies[r], error)
                  : policy_parse(&row->policy, advice->given[r - ROW_GIVEN].spec, error)) &&
             scoring_mark(&row->policy.rule, &advice->belief, execution, &row->mark, error);
        row->objective = mark_objective(&row->mark, advice->goal.price);
        row->held_out = NAN;
    }
    advice->best_objective = advice->rows[ROW_OPTIMAL].objective - optimum.shortfall;
    for (size_t r = 0; r < ROW_GIVEN; r++) /* a family can match the optimum, and win by a hair */
        advice->best_objective = fmin(advice->best_objective, advice->rows[r].objective);
    optimum_free(&optimum);
    return ok;
}

static bool try_jitter(Advice *advice, const Execution *execution, Error *error)
{
    fibretry_policy jittered = advice->rows[ROW_RECOMMENDED].policy.rule;
    jittered.jitter = FIBRETRY_JITTER_FULL;
    return scoring_mark(&jittered, &advice->belief, execution, &advice->jittered_mark, error);
}

static bool try_surprise(const Advice *advice, double scale, Surprise *surprise, Error *error)
{
    const double price = advice->goal.price;
    Survival survival;
    Optimum optimum = {0};
    const bool ok = survival_build(&survival, &advice->belief, scale, error) &&
                    optimum_find(&optimum, &survival, price, error);
    if (ok)
        *surprise = (Surprise){
            scale,
            candidate_of(&advice->rows[ROW_RECOMMENDED].policy.rule, &survival, price).objective,
            candidate_of(&optimum.policy, &survival, price).objective - optimum.shortfall};
    optimum_free(&optimum);
    survival_free(&survival);
    return ok;
}

bool advice_work_out(Advice *advice, const Execution *execution, Error *error)
{
    for (size_t p = 0; p < advice->given_count; p++)
        if (!walk_check(&advice->given[p], error))
            return false;
    return form_belief(advice, execution->seed, error) &&
           goal_find_price(&advice->goal, &advice->survival, error) &&
           fill_rows(advice, execution, error) && advice_hold_out(advice, execution, error) &&
           try_jitter(advice, execution, error) &&
           try_surprise(advice, 3, &advice->surprises[0], error) &&
           try_surprise(advice, 1.0 / 3, &advice->surprises[1], error);
}

void advice_free(Advice *advice)
{
    for (size_t s = 0; s < advice->scenario_count; s++)
        folds_free(&advice->folds[s]);
    for (size_t r = 0; r < advice->row_count; r++)
        policy_free(&advice->rows[r].policy);
    mixture_free(&advice->belief);
    survival_free(&advice->survival);
}
