#include "sim/advice/choices.h"

#include "sim/advice/rounding.h"

#include <math.h>

Candidate choices_recommend(const Problem *problem, const Survival *survival, bool quick)
{
    Objective objective = {
        .survival = survival, .goal = problem->goal, .space = problem->recommended};
    const uint64_t most = objective.space.target ? objective.space.target->most_retries : 0;
    if (most > 0 && (objective.goal.max_retries == 0 || objective.goal.max_retries > most))
        objective.goal.max_retries = most;
    Candidate tuned[TUNED_FAMILIES];
    tune_families(&objective, quick, tuned);
    return rounding_recommend(tuned, &objective);
}

bool choices_find(Choices *choices, const Problem *problem, const Survival *survival, bool quick,
                  Error *error)
{
    const Objective objective = {
        .survival = survival, .goal = problem->goal, .space = problem->tuned};
    choices->optimum = optimum_find(&objective);
    Candidate tuned[TUNED_FAMILIES];
    tune_families(&objective, quick, tuned);
    size_t best = 0;
    for (size_t f = 0; f < TUNED_FAMILIES; f++) {
        if (isinf(tuned[f].objective)) /* nothing of this family fits but its first retry */
            tuned[f] = tuned[TUNED_FIXED];
        choices->policies[ROW_TUNED + f] = rounding_tidy(&tuned[f], &objective).policy;
        best = tuned[f].objective < tuned[best].objective ? f : best;
    }
    if (problem->calls.failure_rate > 0 || problem->calls.availability > 0 ||
        goal_has_limits(&problem->goal))
        optimum_challenge(&choices->optimum, &tuned[best].policy, &objective);
    choices->policies[ROW_OPTIMAL] = choices->optimum.policy;
    /* A list has at least one delay, but the best may be to make no retry at all. */
    const fibretry_policy *plain = &choices->policies[ROW_TUNED + best];
    if (plain->retries == 0 &&
        tuned[best].objective < objective_score(&objective, &choices->optimum.policy).objective)
        choices->policies[ROW_OPTIMAL] = *plain;
    const Candidate chosen = problem->recommended.backs_off || problem->recommended.target
                                 ? choices_recommend(problem, survival, quick)
                                 : rounding_recommend(tuned, &objective);
    choices->policies[ROW_RECOMMENDED] = chosen.policy;
    return isfinite(chosen.objective) ||
           fail_input(error,
                      "no policy that %s can run fits these options; relax --min-delay or the "
                      "limits, or choose another target",
                      problem->recommended.target ? problem->recommended.target->name
                                                  : "libfibretry");
}
