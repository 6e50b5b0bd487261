#include "sim/advice/held_out.h"

#include "common/parallel.h"

static const double REFIT_STEP = 0.1;

/* A fold's own outages are few, so a small sample of them adds little noise. */
static const double FOLD_EFFORT = 0.2;

typedef struct {
    const Advice *advice;
    const Execution *execution;
    size_t sizes[FOLDS];
    double weights[FOLDS];
    double objectives[FOLDS][MOST_ROWS_OF_ADVICE];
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
    validation->weights[fold] = (double)validation->sizes[fold] *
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
        validation->objectives[fold][r] = goal_value(&problem->goal, &means);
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
    Validation validation = {.advice = advice, .execution = execution};
    for (size_t fold = 0; fold < most->count; fold++)
        validation.sizes[fold] = most->held_out[fold].duration_count;
    parallel_run(execution->threads, most->count, validate_fold, &validation, NULL);
    for (size_t r = 0; r < advice->row_count && most->count > 0; r++) {
        double sum = 0;
        double total = 0;
        for (size_t fold = 0; fold < most->count; fold++) {
            sum += validation.weights[fold] * validation.objectives[fold][r];
            total += validation.weights[fold];
        }
        advice->rows[r].held_out = sum / total;
    }
}
