#include "sim/advice/held_out.h"

#include "common/parallel.h"

#include <math.h>

typedef struct {
    const Belief *belief;
    const Goal *goal;
    const Execution *execution;
    double objectives[FOLDS][ROW_GIVEN];
} Validation;

static bool validate_fold(void *context, size_t fold, size_t worker, Error *error)
{
    Validation *validation = context;
    if (worker == 0)
        execution_progress(validation->execution, (double)fold / FOLDS);

    Mixture known = {0};
    Mixture unseen = {0};
    Survival survival = {0};
    Choices choices = {0};
    bool ok = belief_split(validation->belief, fold, &known, &unseen, error) &&
              survival_build(&survival, &known, 1, error) &&
              choices_find(&choices, &(Objective){.survival = &survival, .goal = *validation->goal},
                           error);
    const Evaluator evaluator = {unseen.parts, unseen.count, validation->execution, NULL};
    for (size_t r = 0; ok && r < ROW_GIVEN; r++) {
        Means means;
        ok = evaluate(&evaluator, &choices.policies[r], &means, error);
        validation->objectives[fold][r] = goal_value(validation->goal, &means);
    }
    optimum_free(&choices.optimum);
    survival_free(&survival);
    mixture_free(&known);
    mixture_free(&unseen);
    return ok;
}

bool held_out_score(const Belief *belief, const Goal *goal, const Execution *execution,
                    double objectives[ROW_GIVEN], Error *error)
{
    const Folds *most = &belief->folds[0];
    for (size_t s = 1; s < belief->count; s++)
        most = belief->folds[s].count > most->count ? &belief->folds[s] : most;
    Validation validation = {.belief = belief, .goal = goal, .execution = execution};
    if (!parallel_run(execution->threads, most->count, validate_fold, &validation, error))
        return false;
    const size_t outages = most->training[0].duration_count + most->held_out[0].duration_count;
    for (size_t r = 0; r < ROW_GIVEN; r++) {
        objectives[r] = most->count > 0 ? 0 : (double)NAN;
        for (size_t fold = 0; fold < most->count; fold++)
            objectives[r] += (double)most->held_out[fold].duration_count / (double)outages *
                             validation.objectives[fold][r];
    }
    return true;
}
