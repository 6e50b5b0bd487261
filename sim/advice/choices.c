#include "sim/advice/choices.h"

#include "sim/advice/rounding.h"

bool choices_find(Choices *choices, const Objective *objective, Error *error)
{
    if (!optimum_find(&choices->optimum, objective, error))
        return false;
    Candidate tuned[TUNED_FAMILIES];
    tune_families(objective, false, tuned);
    choices->policies[ROW_OPTIMAL] = choices->optimum.policy;
    choices->policies[ROW_RECOMMENDED] = rounding_recommend(tuned, objective).policy;
    for (size_t f = 0; f < TUNED_FAMILIES; f++)
        choices->policies[ROW_TUNED + f] = rounding_tidy(&tuned[f], objective).policy;
    return true;
}
