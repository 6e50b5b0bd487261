/* The policies that advice is chosen from: the optimum, each family tuned, and a plain one. */
#ifndef SIM_ADVICE_CHOICES_H
#define SIM_ADVICE_CHOICES_H

#include "sim/advice/optimum.h"
#include "sim/advice/problem.h"
#include "sim/advice/tuning.h"

/* The rows of the advice. The user's own policies follow. */
enum { ROW_RECOMMENDED, ROW_OPTIMAL, ROW_TUNED, ROW_GIVEN = ROW_TUNED + TUNED_FAMILIES };

typedef struct {
    fibretry_policy policies[ROW_GIVEN];
    Optimum optimum; /* holds the optimal row's delays; free it whatever the result */
} Choices;

/* Only the recommendation. A quick search is a little worse, and several times faster. */
Candidate choices_recommend(const Problem *problem, const Survival *survival, bool quick);

bool choices_find(Choices *choices, const Problem *problem, const Survival *survival, bool quick,
                  Error *error);

#endif
