#include "sim/advice/belief.h"

static bool add_to_belief(Belief *belief, size_t s, uint64_t seed, Error *error)
{
    const Scenario *scenario = &belief->scenarios[s];
    if (scenario->weight == 0)
        return true;
    if (!scenario->recovery.durations) {
        mixture_add(&belief->smoothed, belief->shares[s], &scenario->recovery);
        return true;
    }
    return folds_deal(&belief->folds[s], &scenario->recovery, seed, error) &&
           smoothing_choose(&belief->folds[s], &belief->smoothers[s], error) &&
           smoothing_apply(belief->smoothers[s], &scenario->recovery, belief->shares[s],
                           &belief->smoothed, error);
}

bool belief_form(Belief *belief, uint64_t seed, Error *error)
{
    double total = 0;
    for (size_t s = 0; s < belief->count; s++)
        total += belief->scenarios[s].weight;
    if (total == 0)
        return fail_input(error, "every --weight is 0; give at least one above that");
    for (size_t s = 0; s < belief->count; s++) {
        belief->shares[s] = belief->scenarios[s].weight / total;
        mixture_add(&belief->recorded, belief->shares[s], &belief->scenarios[s].recovery);
        if (!add_to_belief(belief, s, seed, error))
            return false;
    }
    return true;
}

void belief_free(Belief *belief)
{
    for (size_t s = 0; s < belief->count; s++)
        folds_free(&belief->folds[s]);
    mixture_free(&belief->smoothed);
    mixture_free(&belief->recorded);
}

bool belief_split(const Belief *belief, size_t fold, Mixture *known, Mixture *unseen, Error *error)
{
    bool ok = true;
    for (size_t s = 0; ok && s < belief->count; s++) {
        if (belief->shares[s] == 0)
            continue;
        const Folds *folds = &belief->folds[s];
        const Recovery *whole = &belief->scenarios[s].recovery;
        const double share = belief->shares[s];
        const Recovery *training = folds->count > 0 ? &folds->training[fold % folds->count] : whole;
        const Recovery *held_out = folds->count > 0 ? &folds->held_out[fold % folds->count] : whole;
        if (whole->durations)
            ok = smoothing_apply(belief->smoothers[s], training, share, known, error);
        else
            mixture_add(known, share, whole);
        mixture_add(unseen, share, held_out);
    }
    return ok;
}
