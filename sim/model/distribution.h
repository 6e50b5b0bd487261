/* What a kind of recovery distribution provides. recovery.h is how the rest of fibsim uses one. */
#ifndef SIM_MODEL_DISTRIBUTION_H
#define SIM_MODEL_DISTRIBUTION_H

#include "sim/model/recovery.h"

typedef struct {
    const char *name; /* NULL if the kind has no second key */
    bool is_duration;
    double min, max; /* both included; a key whose min is 0 may be left out */
} DistributionKey;

struct Distribution {
    const char *name;
    const char *example;
    DistributionKey keys[2];
    bool is_range; /* the keys are the ends of its support */

    /* `from` is at least 0, and below `to`. */
    double (*probability)(const Recovery *recovery, double from, double to);
    double (*partial_mean)(const Recovery *recovery, double from, double to);
    void (*sample_ns)(const Recovery *recovery, Random *random, double *times_ns, size_t count);
};

extern const Distribution UNIFORM, LOGUNIFORM, CONSTANT, PARETO;  /* bounded.c */
extern const Distribution EXPONENTIAL, LOGNORMAL, WEIBULL, GAMMA; /* lifetime.c */
extern const Distribution HISTORY;                                /* empirical.c */

/* Every kind that a spec can name, then NULL. */
extern const Distribution *const DISTRIBUTIONS[];

#endif
