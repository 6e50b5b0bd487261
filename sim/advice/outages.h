/* The distribution of outages: the scenarios mixed by weight, with each history smoothed. */
#ifndef SIM_ADVICE_OUTAGES_H
#define SIM_ADVICE_OUTAGES_H

#include "sim/advice/smoothing.h"
#include "sim/model/recovery.h"

enum { BLIP_MEAN_S = 5 };

typedef struct {
    const Scenario *scenarios; /* their weights are not negative */
    size_t count;

    /* Set by outages_mix. */
    double shares[MOST_SCENARIOS];
    Folds folds[MOST_SCENARIOS]; /* of each history */
    Smoother smoothers[MOST_SCENARIOS];
    Mixture smoothed;
    Mixture recorded; /* the scenarios as they are, with no blips added */
    double blip_share;
} Outages;

/* Refuses weights that are all zero. Free it whatever the result. */
bool outages_mix(Outages *outages, uint64_t seed, Error *error);
void outages_free(Outages *outages);

/* Makes this share of them blips. */
void outages_add_blips(Outages *outages, double share);

/* For cross-validation: the mixture without this fold of each history, and with only that fold. */
void outages_split(const Outages *outages, size_t fold, Mixture *training, Mixture *held_out);

#endif
