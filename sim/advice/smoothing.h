/* From a history to a distribution that also holds for outages that it has not seen. */
#ifndef SIM_ADVICE_SMOOTHING_H
#define SIM_ADVICE_SMOOTHING_H

#include "sim/model/mixture.h"

enum { FOLDS = 5 };

/* A history split at random into folds; a long one is thinned first. */
typedef struct {
    Recovery training[FOLDS]; /* every outage but those of one fold */
    Recovery held_out[FOLDS]; /* those of that fold */
    size_t count;             /* of folds: fewer than FOLDS for a tiny history, and 0 for one row */
    double *storage;          /* free it */
} Folds;

Folds folds_deal(const Recovery *history, uint64_t seed);

/* A fitted family, or else a kernel whose width is this share of Silverman's rule of thumb. */
typedef struct {
    const Distribution *family;
    double kernel_share;
} Smoother;

/* The smoother under which the held-out durations are the likeliest. */
Smoother smoothing_choose(const Folds *folds);

/* Adds the smoothed history to a mixture. */
void smoothing_apply(Smoother smoother, const Recovery *history, double weight, Mixture *mixture);

#endif
