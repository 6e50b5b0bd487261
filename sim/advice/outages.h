/* The distribution of outages: the scenarios mixed by weight, with each history smoothed. */
#ifndef SIM_ADVICE_OUTAGES_H
#define SIM_ADVICE_OUTAGES_H

#include "sim/advice/smoothing.h"
#include "sim/model/scenario.h"

typedef struct {
    const Scenario *scenarios; /* their weights are not negative */
    size_t count;

    /* Set by outages_mix. */
    double shares[MOST_SCENARIOS];
    Folds folds[MOST_SCENARIOS]; /* of each history */
    Smoother smoothers[MOST_SCENARIOS];
    Mixture smoothed;
    Mixture recorded; /* the same with the histories as they are */
} Outages;

/* Refuses weights that are all zero. Free it whatever the result. */
bool outages_mix(Outages *outages, uint64_t seed, Error *error);
void outages_free(Outages *outages);

/* For cross-validation: the mixture without this fold of each history, and with only that fold. */
void outages_split(const Outages *outages, size_t fold, Mixture *training, Mixture *held_out);

#endif
