/* What a kind of recovery distribution provides. recovery.h is how the rest of fibsim uses one. */
#ifndef SIM_MODEL_DISTRIBUTION_H
#define SIM_MODEL_DISTRIBUTION_H

#include "sim/model/recovery.h"

typedef struct {
    const char *name; /* NULL if the kind has no second key */
    bool is_duration;
    double min, max; /* both included; a key whose min is 0 may be left out */
} DistributionKey;

typedef enum {
    SUPPORT_OPEN,  /* it has a smooth tail */
    SUPPORT_RANGE, /* the keys are its two ends */
    SUPPORT_POINT  /* the first key is its only value */
} Support;

struct Distribution {
    const char *name;
    const char *example;
    DistributionKey keys[2];
    Support support;
    bool is_flat; /* its density is the same throughout */

    /*
     * E[T^power; from < T <= to], for a power of 0, 1 or 2 and 0 <= from < to. A kind that has
     * next_part, or is what is left of another, is never asked for the square.
     */
    double (*moment)(const Recovery *recovery, int power, double from, double to);

    /* With `by_length`, a time's chance is in proportion to it. The same kinds are never asked. */
    double (*draw_ns)(const Recovery *recovery, bool by_length, Random *random);

    /* The rest may be NULL. recovery.h says what each means. */
    double (*tail_index)(const Recovery *recovery);
    double (*reach)(const Recovery *recovery);
    Extent (*extent)(const Recovery *recovery);
    bool (*next_part)(const Recovery *recovery, size_t *cursor, Part *part);
};

extern const Distribution UNIFORM, LOGUNIFORM, CONSTANT, PARETO;  /* bounded.c */
extern const Distribution EXPONENTIAL, LOGNORMAL, WEIBULL, GAMMA; /* lifetime.c */
extern const Distribution HISTORY;                                /* empirical.c */

/* Every kind that a spec can name, then NULL. */
extern const Distribution *const DISTRIBUTIONS[];

#endif
