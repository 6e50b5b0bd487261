/* How time grows with n, and where one algorithm overtakes another. */
#ifndef BENCH_GROWTH_H
#define BENCH_GROWTH_H

#include "bench/timing.h"

typedef enum {
    GROWTH_EXPONENTIAL, /* t = c * estimate^n */
    GROWTH_POWER,       /* t = c * n^estimate */
    GROWTH_LOGARITHMIC, /* t = c + estimate * log2(n), in nanoseconds */
} GrowthModel;

typedef struct {
    GrowthModel model;
    double estimate, low, high; /* with its 95% interval */
    double r_squared;
    int64_t n_min, n_max;
} Growth;

/* Fits the medians from n = `from` up, by least squares. False if they are fewer than three. */
bool growth_fit(Curve curve, GrowthModel model, int64_t from, Growth *growth);

const char *growth_model_name(GrowthModel model);

/* The fitted law, such as "1.618^n". */
Label show_growth(const Growth *growth);

typedef struct {
    double n;              /* interpolated */
    int64_t n_low, n_high; /* the measured points on either side */
} Crossover;

/*
 * Where `challenger`, once clearly slower than `leader`, becomes faster for good and ends clearly
 * faster. "Clearly" means with intervals apart. False if that never happens.
 */
bool crossover_find(Curve challenger, Curve leader, Crossover *crossover);

#endif
