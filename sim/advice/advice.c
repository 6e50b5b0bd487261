#include "sim/advice/advice.h"

#include "sim/advice/goal.h"
#include "sim/advice/held_out.h"
#include "sim/model/walk.h"

#include <math.h>

static bool score_on(const Mixture *mixture, const fibretry_policy *policy,
                     const Execution *execution, Means *means, Error *error)
{
    return evaluate(&(Evaluator){mixture->parts, mixture->count, execution, NULL}, policy, means,
                    error);
}

static bool fill_rows(Advice *advice, const Execution *execution, Error *error)
{
    Choices choices;
    bool ok = choices_find(
        &choices, &(Objective){.survival = &advice->survival, .goal = advice->goal}, error);
    for (size_t r = 0; ok && r < ROW_GIVEN + advice->given_count; r++) {
        AdviceRow *row = &advice->rows[advice->row_count++];
        ok = (r < ROW_GIVEN
                  ? policy_from_rule(&row->policy, &choices.policies[r], error)
                  : policy_parse(&row->policy, advice->given[r - ROW_GIVEN].spec, error)) &&
             score_on(&advice->belief.smoothed, &row->policy.rule, execution, &row->means, error);
        row->objective = goal_value(&advice->goal, &row->means);
    }
    advice->best_objective = advice->rows[ROW_OPTIMAL].objective - choices.optimum.shortfall;
    for (size_t r = 0; r < ROW_GIVEN; r++) /* a family can match the optimum, and win by a hair */
        advice->best_objective = fmin(advice->best_objective, advice->rows[r].objective);
    optimum_free(&choices.optimum);
    return ok;
}

static bool hold_out(Advice *advice, const Execution *execution, Error *error)
{
    double objectives[ROW_GIVEN];
    bool ok = held_out_score(&advice->belief, &advice->goal, execution, objectives, error);
    for (size_t r = 0; ok && r < advice->row_count; r++) {
        AdviceRow *row = &advice->rows[r];
        /* The user's own policies learnt nothing from the histories, so all their outages are
         * unseen. */
        Means means = UNKNOWN_MEANS;
        if (r >= ROW_GIVEN && !isnan(objectives[0]))
            ok = score_on(&advice->belief.recorded, &row->policy.rule, execution, &means, error);
        row->held_out = r < ROW_GIVEN ? objectives[r] : goal_value(&advice->goal, &means);
    }
    return ok;
}

static bool try_jitter(Advice *advice, const Execution *execution, Error *error)
{
    fibretry_policy jittered = advice->rows[ROW_RECOMMENDED].policy.rule;
    jittered.jitter = FIBRETRY_JITTER_FULL;
    return score_on(&advice->belief.smoothed, &jittered, execution, &advice->jittered, error);
}

static bool try_surprise(const Advice *advice, double scale, Surprise *surprise, Error *error)
{
    Survival survival;
    const Objective objective = {.survival = &survival, .goal = advice->goal};
    Optimum optimum = {0};
    const bool ok = survival_build(&survival, &advice->belief.smoothed, scale, error) &&
                    optimum_find(&optimum, &objective, error);
    if (ok)
        *surprise = (Surprise){
            scale,
            objective_score(&objective, &advice->rows[ROW_RECOMMENDED].policy.rule).objective,
            objective_score(&objective, &optimum.policy).objective - optimum.shortfall};
    optimum_free(&optimum);
    survival_free(&survival);
    return ok;
}

bool advice_work_out(Advice *advice, const Execution *execution, Error *error)
{
    for (size_t p = 0; p < advice->given_count; p++)
        if (!walk_check(&advice->given[p], error))
            return false;
    return belief_form(&advice->belief, execution->seed, error) &&
           survival_build(&advice->survival, &advice->belief.smoothed, 1, error) &&
           goal_find_price(&advice->goal, &advice->survival, error) &&
           fill_rows(advice, execution, error) && hold_out(advice, execution, error) &&
           try_jitter(advice, execution, error) &&
           try_surprise(advice, 3, &advice->surprises[0], error) &&
           try_surprise(advice, 1.0 / 3, &advice->surprises[1], error);
}

bool advice_trace(Advice *advice, const Execution *execution, Error *error)
{
    return frontier_trace(advice->frontier,
                          &(Objective){.survival = &advice->survival, .goal = advice->goal},
                          execution, error);
}

void advice_free(Advice *advice)
{
    for (size_t r = 0; r < advice->row_count; r++)
        policy_free(&advice->rows[r].policy);
    belief_free(&advice->belief);
    survival_free(&advice->survival);
}
