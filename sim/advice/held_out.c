#include "sim/advice/held_out.h"

#include "common/parallel.h"

#include <math.h>

typedef struct {
    const Outages *outages;
    const Problem *problem;
    const Execution *execution;
    double objectives[FOLDS][ROW_GIVEN];
} Validation;

static bool validate_fold(void *context, size_t fold, size_t worker, Error *error)
{
    Validation *validation = context;
    if (worker == 0)
        execution_progress(validation->execution, (double)fold / FOLDS);

    const Problem *problem = validation->problem;
    const bool quick = !problem_is_textbook(problem);
    Mixture known = {0};
    Mixture unseen = {0};
    outages_split(validation->outages, fold, &known, &unseen);
    Survival survival = problem_tabulate(problem, &known);
    Choices choices = {0};
    bool ok = choices_find(&choices, problem, &survival, quick, error);
    /* A fold's own outages are few, so a small sample of them adds little noise. */
    const Evaluator evaluator = {.parts = unseen.parts,
                                 .part_count = unseen.count,
                                 .sampling = validation->execution,
                                 .calls = problem->calls,
                                 .effort = 0.2};
    for (size_t r = 0; ok && r < ROW_GIVEN; r++) {
        Means means;
        ok = evaluate(&evaluator, &choices.policies[r], &means, error);
        validation->objectives[fold][r] = goal_value(&problem->goal, &means);
    }
    g_free(choices.optimum.storage);
    survival_free(&survival);
    mixture_free(&known);
    mixture_free(&unseen);
    return ok;
}

bool held_out_score(const Outages *outages, const Problem *problem, const Execution *execution,
                    double objectives[ROW_GIVEN], Error *error)
{
    const Folds *most = &outages->folds[0];
    for (size_t s = 1; s < outages->count; s++)
        most = outages->folds[s].count > most->count ? &outages->folds[s] : most;
    Validation validation = {.outages = outages, .problem = problem, .execution = execution};
    if (!parallel_run(execution->threads, most->count, validate_fold, &validation, error))
        return false;
    const size_t dealt = most->training[0].duration_count + most->held_out[0].duration_count;
    for (size_t r = 0; r < ROW_GIVEN; r++) {
        objectives[r] = most->count > 0 ? 0 : (double)NAN;
        for (size_t fold = 0; fold < most->count; fold++)
            objectives[r] += (double)most->held_out[fold].duration_count / (double)dealt *
                             validation.objectives[fold][r];
    }
    return true;
}
