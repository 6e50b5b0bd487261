/*
 * The true skewness of a function of the recovery time, which a sample can miss. It is found by
 * quadrature: a weighted sum over recovery times, the nodes, that reach far into both tails.
 */
#ifndef SIM_MODEL_SKEWNESS_H
#define SIM_MODEL_SKEWNESS_H

#include "common/moments.h"
#include "sim/model/calls.h"
#include "sim/model/recovery.h"

enum { MOST_NODES = 1200 };
enum { SAMPLE_PER_SKEW = 25 /* Cochran's rule: values for each unit of skewness^2 */ };

typedef struct {
    double time_ns, weight;
    double chance; /* uniform on (0, 1), and stands in for every policy's jitter */
    bool is_rare;  /* so far into a tail that a sample will hardly meet it */
    double blips;  /* attempts that fail at random after the recovery */
} Node;

typedef struct {
    const Recovery *recovery;
    Node nodes[MOST_NODES];
    size_t count;
} Quadrature;

/* For a sample of this many trials, at most 10^12. */
void quadrature_build(Quadrature *quadrature, const Recovery *recovery, const Calls *calls,
                      double trials);

/* Weighted sums of powers of the distance from the first value. */
typedef struct {
    double origin;
    double sums[4];
    double rare_weight, rare_sum;
    bool varies;
} PowerSums;

void power_sums_add(PowerSums *powers, double value, const Node *node);

/* Infinite if values too rare for a sample of `count` would shift its mean noticeably. */
double power_sums_skewness(const PowerSums *powers, double count);

/* Whether the mean of so many draws of the recovery time itself can carry a 95% interval. */
bool skewness_allows_interval(const Recovery *recovery, double draws);

#endif
