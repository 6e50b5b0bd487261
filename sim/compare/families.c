#include "sim/compare/families.h"

#include "common/parallel.h"
#include "sim/advice/choices.h"
#include "sim/model/distribution.h"

#include <math.h>

static bool hold_contest(void *families, size_t index, size_t worker, Error *error)
{
    (void)worker;
    Contest *contest = &((Families *)families)->priced[index];
    contest->sigma = 0.5 + 0.25 * (double)index;
    Part outages = {1, {.kind = &LOGNORMAL, .parameters = {FAMILIES_MEDIAN_S, contest->sigma}}};
    Survival survival;
    const Objective objective = {
        .survival = &survival, .goal.price = FAMILIES_PRICE_S, .factor = 2};
    Choices choices = {0};
    bool ok = survival_build(&survival, &(Mixture){&outages, 1, 1}, 1, error) &&
              choices_find(&choices, &objective, error);
    contest->optimum = HUGE_VAL;
    for (size_t r = ROW_OPTIMAL; ok && r < ROW_GIVEN; r++) {
        Candidate exact = {.policy = choices.policies[r]};
        ok = evaluate(&(Evaluator){.parts = &outages, .part_count = 1}, &exact.policy, &exact.means,
                      error);
        exact.objective = goal_value(&objective.goal, &exact.means);
        contest->optimum = fmin(contest->optimum, exact.objective);
        if (r >= ROW_TUNED)
            contest->tuned[r - ROW_TUNED] = exact;
    }
    optimum_free(&choices.optimum);
    survival_free(&survival);
    return ok;
}

bool families_compare(Families *families, const Execution *execution, Error *error)
{
    return parallel_run(execution->threads, SPREADS, hold_contest, families, error);
}

double contest_gap(const Contest *contest, size_t family)
{
    return contest->tuned[family].objective / contest->optimum - 1;
}
