#include "sim/advice/advice.h"

#include "common/parallel.h"

typedef struct {
    const Advice *advice;
    const Execution *execution;
    double objectives[FOLDS][ROW_GIVEN];
    Error errors[FOLDS];
} Validation;

/* What is known without this fold, and what is then met. Only the histories differ in the two. */
static bool split(const Advice *advice, size_t fold, Mixture *known, Mixture *unseen, Error *error)
{
    bool ok = true;
    for (size_t s = 0; ok && s < advice->scenario_count; s++) {
        const Folds *folds = &advice->folds[s];
        const Recovery *whole = &advice->scenarios[s].recovery;
        const double share = advice->shares[s];
        const Recovery *training = folds->count > 0 ? &folds->training[fold % folds->count] : whole;
        const Recovery *held_out = folds->count > 0 ? &folds->held_out[fold % folds->count] : whole;
        ok =
            (whole->durations ? smoothing_apply(advice->smoothers[s], training, share, known, error)
                              : mixture_add(known, share, whole, error)) &&
            mixture_add(unseen, share, held_out, error);
    }
    return ok;
}

static void validate_fold(void *context, size_t fold, size_t worker)
{
    Validation *validation = context;
    const Advice *advice = validation->advice;
    Error *error = &validation->errors[fold];
    if (worker == 0)
        execution_progress(validation->execution, (double)fold / FOLDS);

    Mixture known = {0};
    Mixture unseen = {0};
    Survival survival = {0};
    Optimum optimum = {0};
    fibretry_policy policies[ROW_GIVEN];
    bool ok = split(advice, fold, &known, &unseen, error) &&
              survival_build(&survival, &known, 1, error) &&
              advice_policies(&survival, &advice->goal, &optimum, policies, error);
    for (size_t r = 0; ok && r < ROW_GIVEN; r++) {
        Mark mark = {0};
        ok = scoring_mark(&policies[r], &unseen, validation->execution, &mark, error);
        validation->objectives[fold][r] = mark_objective(&mark, advice->goal.price);
    }
    optimum_free(&optimum);
    survival_free(&survival);
    mixture_free(&known);
    mixture_free(&unseen);
}

/* The user's own policies learnt nothing from the histories, so all their outages are unseen. */
static bool score_given(Advice *advice, const Execution *execution, Error *error)
{
    Mixture recorded = {0};
    bool ok = true;
    for (size_t s = 0; ok && s < advice->scenario_count; s++)
        ok = mixture_add(&recorded, advice->shares[s], &advice->scenarios[s].recovery, error);
    for (size_t r = ROW_GIVEN; ok && r < advice->row_count; r++) {
        Mark mark = {0};
        ok = scoring_mark(&advice->rows[r].policy.rule, &recorded, execution, &mark, error);
        advice->rows[r].held_out = mark_objective(&mark, advice->goal.price);
    }
    mixture_free(&recorded);
    return ok;
}

bool advice_hold_out(Advice *advice, const Execution *execution, Error *error)
{
    const Folds *most = &advice->folds[0];
    for (size_t s = 1; s < advice->scenario_count; s++)
        most = advice->folds[s].count > most->count ? &advice->folds[s] : most;
    if (most->count == 0)
        return true;

    Validation validation = {.advice = advice, .execution = execution};
    parallel_run(execution->threads, most->count, validate_fold, &validation);
    const size_t outages = most->training[0].duration_count + most->held_out[0].duration_count;
    for (size_t r = 0; r < ROW_GIVEN; r++)
        advice->rows[r].held_out = 0;
    for (size_t fold = 0; fold < most->count; fold++) {
        if (validation.errors[fold].kind != ERROR_NONE) {
            *error = validation.errors[fold];
            return false;
        }
        const double share = (double)most->held_out[fold].duration_count / (double)outages;
        for (size_t r = 0; r < ROW_GIVEN; r++)
            advice->rows[r].held_out += share * validation.objectives[fold][r];
    }
    return score_given(advice, execution, error);
}
