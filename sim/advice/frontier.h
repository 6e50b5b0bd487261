/* The best trade of retries against lag, for the optimum and each family, as the price varies. */
#ifndef SIM_ADVICE_FRONTIER_H
#define SIM_ADVICE_FRONTIER_H

#include "sim/advice/tuning.h"
#include "sim/model/execution.h"

enum { FRONTIER_POINTS = 9 };

typedef struct {
    double price;
    Means optimal;
    Candidate tuned[TUNED_FAMILIES];
} FrontierPoint;

/* From a sixteenth of the price to sixteen times it. `tuned` are the best at that price. */
void frontier_trace(FrontierPoint points[FRONTIER_POINTS], const Objective *objective,
                    const Point tuned[TUNED_FAMILIES], const Execution *execution);

#endif
