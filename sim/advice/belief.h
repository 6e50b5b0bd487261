/* What the outages are taken to be: the scenarios mixed by weight, with each history smoothed. */
#ifndef SIM_ADVICE_BELIEF_H
#define SIM_ADVICE_BELIEF_H

#include "sim/advice/smoothing.h"
#include "sim/model/scenario.h"

typedef struct {
    const Scenario *scenarios; /* their weights are not negative */
    size_t count;

    /* Set by belief_form. */
    double shares[MOST_SCENARIOS];
    Folds folds[MOST_SCENARIOS]; /* of each history */
    Smoother smoothers[MOST_SCENARIOS];
    Mixture smoothed;
    Mixture recorded; /* the same with the histories as they are */
} Belief;

/* Refuses weights that are all zero. Free it whatever the result. */
bool belief_form(Belief *belief, uint64_t seed, Error *error);
void belief_free(Belief *belief);

/* What is known without this fold, and what is then met. Only the histories differ in the two. */
bool belief_split(const Belief *belief, size_t fold, Mixture *known, Mixture *unseen, Error *error);

#endif
