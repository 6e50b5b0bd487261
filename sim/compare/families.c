#include "sim/compare/families.h"

#include "common/parallel.h"
#include "sim/advice/problem.h"
#include "sim/model/distribution.h"

#include <math.h>

static bool hold_contest(Contest *contest, Part outages, const Question *question, Error *error)
{
    const Mixture mixture = {&outages, 1};
    Problem problem;
    if (!problem_pose(&problem, question, &mixture, error))
        return false;
    Survival survival = problem_tabulate(&problem, &mixture);
    const Objective objective = problem_objective(&problem, &survival, &problem.tuned);
    Point tuned[TUNED_FAMILIES];
    tune_families(&objective, 2, tuned);
    const Optimum optimum = tune_optimum(&objective, tuned);
    contest->optimum = HUGE_VAL;
    for (size_t f = 0; f <= TUNED_FAMILIES; f++) {
        Candidate exact = {.policy = f < TUNED_FAMILIES ? point_policy(&tuned[f]) : optimum.policy};
        exact.means = evaluate(&(Evaluator){.parts = &outages, .part_count = 1}, &exact.policy);
        exact.objective = goal_value(&problem.goal, &exact.means) -
                          problem.goal.give_up_price * objective_unsaved(&objective);
        contest->optimum = fmin(contest->optimum, exact.objective);
        if (f < TUNED_FAMILIES)
            contest->tuned[f] = exact;
    }
    g_free(optimum.storage);
    survival_free(&survival);
    return true;
}

static bool run_job(void *context, size_t index, size_t worker, Error *error)
{
    (void)worker;
    Families *families = context;
    Question question = NOTHING_ASKED;
    question.retry_price = FAMILIES_PRICE_S;
    Part outages = {.weight = 1};
    if (index == SPREADS) {
        question.max_retries = LIMITED_RETRIES;
        question.max_time = LIMITED_DAYS * 86400;
        return recovery_parse(&outages.recovery, "heroku-incidents", error) &&
               hold_contest(&families->limited, outages, &question, error);
    }
    Contest *contest = &families->priced[index];
    contest->sigma = 0.5 + 0.25 * (double)index;
    outages.recovery =
        (Recovery){.kind = &LOGNORMAL, .parameters = {FAMILIES_MEDIAN_S, contest->sigma}};
    return hold_contest(contest, outages, &question, error);
}

bool families_compare(Families *families, const Execution *execution, Error *error)
{
    return parallel_run(execution->threads, SPREADS + 1, run_job, families, error);
}

double contest_gap(const Contest *contest, size_t family)
{
    return contest->tuned[family].objective / contest->optimum - 1;
}
