/*
 * When backing off pays. The article's metric ignores load, so here a retry has a price, and each
 * family at its best base and cap is measured against the best possible schedule. Outages are
 * lognormal, and sigma says how widely they vary.
 */
#ifndef SIM_COMPARE_FAMILIES_H
#define SIM_COMPARE_FAMILIES_H

#include "sim/advice/tuning.h"

enum { SPREADS = 11, FAMILIES_MEDIAN_S = 120, FAMILIES_PRICE_S = 30 };

/* The second test: a few retries must cover a long time, on the fit to Heroku's incidents. */
enum { LIMITED_RETRIES = 11, LIMITED_DAYS = 3 };

typedef struct {
    double sigma;
    double optimum;                  /* its objective, in seconds, less what no policy can avoid */
    Candidate tuned[TUNED_FAMILIES]; /* exponential backoff has the factor 2 */
} Contest;

typedef struct {
    Contest priced[SPREADS]; /* for sigma from 0.5 to 3 */
    Contest limited;
} Families;

bool families_compare(Families *families, const Execution *execution, Error *error);

/* How far a family is above the optimum, as a share of it. */
double contest_gap(const Contest *contest, size_t family);

#endif
