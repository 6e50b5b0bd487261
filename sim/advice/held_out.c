/* Cross-validation: fits each policy again without a fold of the histories, and scores it there. */
#include "sim/advice/advice.h"

#include "common/parallel.h"

#include <gsl/gsl_statistics_double.h>

static const double REFIT_STEP = 0.1;

/* A fold's own outages are few, so a small sample of them adds little noise. */
static const double FOLD_EFFORT = 0.2;

typedef struct {
    const Advice *advice;
    const Execution *execution;
    const Folds *folds; /* of the history that has the most */
    double weights[FOLDS];
    double objectives[MOST_ROWS_OF_ADVICE][FOLDS];
} Validation;

static bool validate_fold(void *context, size_t fold, size_t worker, Error *error)
{
    (void)error; /* a fold cannot fail */
    Validation *validation = context;
    const Advice *advice = validation->advice;
    const Problem *problem = &advice->problem;
    if (worker == 0)
        execution_progress(validation->execution, (double)fold / FOLDS);

    Mixture training = {0};
    Mixture unseen = {0};
    outages_split(&advice->outages, fold, &training, &unseen);
    /* A request meets outages in proportion to their length, and so folds to their downtime. */
    validation->weights[fold] = (double)validation->folds->held_out[fold].duration_count *
                                (problem->calls.availability > 0 ? mixture_excess(&unseen, 0) : 1);

    Survival survival = problem_tabulate(problem, &training);
    const Objective ordinary = problem_objective(problem, &survival, &problem->ordinary);
    Objective tuning = problem_objective(problem, &survival, &problem->tuned);
    tuning.goal.kind = GOAL_PRICE;
    Choices choices = advice->choices;
    point_refit(&choices.recommended, &ordinary, REFIT_STEP, COARSE_STEP);
    for (size_t f = 0; f < TUNED_FAMILIES; f++)
        point_refit(&choices.tuned[f], &tuning, REFIT_STEP, COARSE_STEP);
    tuning.is_rough = true;
    choices.optimum = tune_optimum(&tuning, choices.tuned);

    const Evaluator evaluator = {.parts = unseen.parts,
                                 .part_count = unseen.count,
                                 .sampling = validation->execution,
                                 .calls = problem->calls,
                                 .effort = FOLD_EFFORT};
    for (size_t r = 0; r < advice->row_count; r++) {
        /* The user's own policies learnt nothing from the histories. */
        const fibretry_policy policy =
            r < ROW_GIVEN ? choices_policy(&choices, r, problem) : advice->rows[r].policy.rule;
        const Means means = evaluate(&evaluator, &policy);
        validation->objectives[r][fold] = goal_value(&problem->goal, &means);
    }
    g_free(choices.optimum.storage);
    survival_free(&survival);
    mixture_free(&training);
    mixture_free(&unseen);
    return true;
}

void held_out_score(Advice *advice, const Execution *execution)
{
    const Outages *outages = &advice->outages;
    const Folds *most = &outages->folds[0];
    for (size_t s = 1; s < outages->count; s++)
        most = outages->folds[s].count > most->count ? &outages->folds[s] : most;
    Validation validation = {.advice = advice, .execution = execution, .folds = most};
    parallel_run(execution->threads, most->count, validate_fold, &validation, NULL);
    for (size_t r = 0; r < advice->row_count && most->count > 0; r++)
        advice->rows[r].held_out =
            gsl_stats_wmean(validation.weights, 1, validation.objectives[r], 1, most->count);
}
