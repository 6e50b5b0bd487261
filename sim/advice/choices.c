#include "sim/advice/choices.h"

#include "sim/advice/rounding.h"

Candidate choices_recommend(const Problem *problem, const Survival *survival, bool quick)
{
    const Objective objective = {
        .survival = survival, .goal = problem->goal, .space = problem->recommended};
    Candidate tuned[TUNED_FAMILIES];
    tune_families(&objective, quick, tuned);
    return rounding_recommend(tuned, &objective);
}

bool choices_find(Choices *choices, const Problem *problem, const Survival *survival, bool quick,
                  Error *error)
{
    const Objective objective = {
        .survival = survival, .goal = problem->goal, .space = problem->tuned};
    if (!optimum_find(&choices->optimum, &objective, error))
        return false;
    Candidate tuned[TUNED_FAMILIES];
    tune_families(&objective, quick, tuned);
    size_t best = 0;
    for (size_t f = 0; f < TUNED_FAMILIES; f++) {
        choices->policies[ROW_TUNED + f] = rounding_tidy(&tuned[f], &objective).policy;
        best = tuned[f].objective < tuned[best].objective ? f : best;
    }
    if (problem->calls.failure_rate > 0 || goal_has_limits(&problem->goal))
        optimum_challenge(&choices->optimum, &tuned[best].policy, &objective);
    choices->policies[ROW_OPTIMAL] = choices->optimum.policy;
    choices->policies[ROW_RECOMMENDED] =
        (problem->recommended.backs_off ? choices_recommend(problem, survival, quick)
                                        : rounding_recommend(tuned, &objective))
            .policy;
    return true;
}
