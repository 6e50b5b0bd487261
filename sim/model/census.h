/* Weighted points of a recovery, which show the skewness that a sample may miss. */
#ifndef SIM_MODEL_CENSUS_H
#define SIM_MODEL_CENSUS_H

#include "common/moments.h"
#include "sim/model/calls.h"
#include "sim/model/recovery.h"

enum { MOST_CENSUS_POINTS = 1200 };
enum { SAMPLE_PER_SKEW = 25 /* Cochran's rule: values for each unit of skewness^2 */ };

typedef struct {
    double time_ns, weight;
    double chance; /* uniform on (0, 1), and stands in for every policy's jitter */
    bool is_rare;  /* so far into a tail that a sample will hardly meet it */
    double blips;  /* as in Draws */
} CensusPoint;

/* Weighted recovery times that stand for the whole distribution, its far tails included. */
typedef struct {
    const Recovery *recovery;
    CensusPoint points[MOST_CENSUS_POINTS];
    size_t count;
} Census;

/* For a sample of this many trials, at most 10^12. */
void census_take(Census *census, const Recovery *recovery, const Calls *calls, double trials);

/* Weighted sums of powers of the distance from the first value. */
typedef struct {
    double origin;
    double sums[4];
    double rare_weight, rare_sum;
    bool varies;
} Shape;

void shape_add(Shape *shape, double value, const CensusPoint *point);

/* Its skewness, or infinity if rare values move the mean by more than this sample's error hides. */
double shape_skew(const Shape *shape, double count);

/* Whether so many draws are enough for the skew of the recovery time itself. */
bool census_covers_recovery(const Recovery *recovery, double draws);

#endif
