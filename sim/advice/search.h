/* One family's search: a grid picks the best few starts, and a simplex refines each. */
#ifndef SIM_ADVICE_SEARCH_H
#define SIM_ADVICE_SEARCH_H

#include "sim/advice/objective.h"

/*
 * The coordinates are the logarithms of base, cap and factor - 1. With a set number of retries the
 * first two are instead the time of the last one, at its worst, and cap ÷ base.
 */
enum { BASE, CAP, FACTOR, COORDINATES, STARTS = 4 };

/* With more retries than this, the last one's place hardly matters. */
enum { MOST_SET_RETRIES = 64 };

typedef struct {
    double at[COORDINATES];
    uint64_t retries; /* 0 for as many as the limits allow */
    Candidate candidate;
} Probe;

typedef struct {
    Objective objective;
    fibretry_family family;
    size_t dimensions;
    uint64_t retries;   /* of the probes to come */
    Probe best[STARTS]; /* the best first */
} Search;

typedef struct {
    double low, high; /* not as logarithms */
    size_t points;
} Range;

typedef Range Ranges[COORDINATES];

Search search_of(const Objective *objective, fibretry_family family);

/* Scores one point, and keeps it if it is among the best. */
Candidate search_probe(Search *search, const double at[COORDINATES]);
void search_scan(Search *search, const Ranges ranges);

/* From every start or, if quick, from the best. The objective is infinite if nothing is allowed. */
Candidate search_refine(Search *search, bool quick);

#endif
