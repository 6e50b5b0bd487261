/* The best trade of retries against lag, for the optimum and each family, as the price varies. */
#ifndef SIM_STUDY_FRONTIER_H
#define SIM_STUDY_FRONTIER_H

#include "sim/engine/engine.h"
#include "sim/study/tuning.h"

enum { FRONTIER_POINTS = 9 };

typedef struct {
    double price;
    Toll optimal;
    Candidate tuned[TUNED_FAMILIES];
} FrontierPoint;

/* From a sixteenth of the price to sixteen times it. */
bool frontier_trace(FrontierPoint points[FRONTIER_POINTS], const Survival *survival, double price,
                    const Engine *engine, Error *error);

#endif
