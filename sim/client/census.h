/* Whether a sample is large enough to carry a 95% interval, judged from the known recovery. */
#ifndef SIM_CLIENT_CENSUS_H
#define SIM_CLIENT_CENSUS_H

#include "common/moments.h"
#include "sim/client/trials.h"

enum { MOST_CENSUS_POINTS = 1200 };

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

/*
 * For each metric, whether Student's interval from its sample covers about 95% of the time. With a
 * baseline, the samples are of this policy less that one.
 */
void census_judge(const Census *census, const TrialRunner *runner, const TrialRunner *baseline,
                  const Moments samples[METRIC_COUNT], bool supported[METRIC_COUNT]);

/* Whether so many draws are enough for the skew of the recovery time itself. */
bool census_covers_recovery(const Recovery *recovery, double draws);

#endif
