/*
 * The objective has many local minima, since a retry can fall just before or just after a cluster
 * of outages. So a grid picks the best few starts, and Nelder and Mead's simplex (1965) refines
 * each. Both work on the logarithms of base, cap and factor - 1.
 *
 * The fixed interval comes first, from around sqrt(2 × price × mean outage), and sets the scale for
 * the families that grow. For exponential outages of mean 100 s and a price of 2 s, that guess is
 * 20 s and the search ends at 19.355 s.
 */
#include "sim/advice/tuning.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

const fibretry_family TUNED_FAMILY[TUNED_FAMILIES] = {FIBRETRY_FIXED, FIBRETRY_LINEAR,
                                                      FIBRETRY_FIBONACCI, FIBRETRY_EXPONENTIAL};

enum { BASE, CAP, FACTOR, COORDINATES, STARTS = 4 };

typedef struct {
    double at[COORDINATES];
    Candidate candidate;
} Probe;

typedef struct {
    const Objective *objective;
    fibretry_family family;
    size_t dimensions;
    Probe best[STARTS]; /* the best first */
} Search;

typedef struct {
    double low, high;
    size_t points;
} Range;

/* Where to look. Bases and caps are multiples of the best fixed interval; the third is factor - 1.
 */
typedef Range Ranges[COORDINATES];

static const Ranges STEADY_GROWTH = {{1e-4, 2, 120}, {1 / 1.5, 40, 10}};
static const Ranges ANY_FACTOR = {{1e-4, 2, 30}, {1 / 1.5, 40, 6}, {0.001, 10, 11}};

/* Where outages are of two very different lengths, the best schedule leaps between them. */
static const Ranges LEAPS = {{1e-4, 1, 24}, {2, 2000, 7}, {30, 30000, 4}};

enum { FIXED_POINTS = 600, QUICK_THINNING = 3, QUICK_FACTORS = 7 };

/* A family that gains less than this share over the fixed interval is only that in disguise. */
static const double LEAST_GAIN = 1e-5;

/* Rounded up, so that a delay meant to reach a corner does. */
static int64_t delay_ns(double log_seconds)
{
    return llround(ceil(fmin(fmax(exp(log_seconds) * NS_PER_SECOND * (1 - 1e-14), 1), LONGEST_NS)));
}

static double probe(Search *search, const double at[COORDINATES])
{
    fibretry_policy policy = fibretry_policy_of(search->family);
    policy.base_ns = delay_ns(at[BASE]);
    if (search->dimensions > CAP)
        policy.cap_ns = delay_ns(fmax(at[CAP], at[BASE]));
    if (search->dimensions > FACTOR)
        policy.factor = 1 + exp(fmin(at[FACTOR], 20));
    else if (search->family == FIBRETRY_EXPONENTIAL)
        policy.factor = search->objective->factor;
    const Probe found = {{at[BASE], at[CAP], at[FACTOR]},
                         objective_score(search->objective, &policy)};

    /* Equal values are one policy in disguise, and would waste a start. */
    const double objective = found.candidate.objective;
    size_t place = 0;
    while (place < STARTS && objective > search->best[place].candidate.objective)
        place++;
    if (place < STARTS && objective < search->best[place].candidate.objective) {
        for (size_t i = STARTS - 1; i > place; i--)
            search->best[i] = search->best[i - 1];
        search->best[place] = found;
    }
    return objective;
}

static double probe_vector(const gsl_vector *vector, void *search)
{
    double at[COORDINATES] = {0};
    for (size_t i = 0; i < vector->size; i++)
        at[i] = gsl_vector_get(vector, i);
    return probe(search, at);
}

static void descend(Search *search, Probe start)
{
    enum { MOST_STEPS = 150 };
    double steps[COORDINATES] = {0.1, 0.3, 0.3};
    const gsl_vector_view from = gsl_vector_view_array(start.at, search->dimensions);
    const gsl_vector_view step = gsl_vector_view_array(steps, search->dimensions);
    gsl_multimin_function function = {probe_vector, search->dimensions, search};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex, search->dimensions);
    if (!simplex) /* the grid's best then stands */
        return;
    int status = gsl_multimin_fminimizer_set(simplex, &function, &from.vector, &step.vector);
    for (int i = 0; !status && i < MOST_STEPS && gsl_multimin_fminimizer_size(simplex) > 1e-4; i++)
        status = gsl_multimin_fminimizer_iterate(simplex);
    gsl_multimin_fminimizer_free(simplex);
}

static void scan(Search *search, const Range ranges[COORDINATES])
{
    size_t step[COORDINATES + 1] = {0}; /* an odometer */
    while (step[search->dimensions] == 0) {
        double at[COORDINATES] = {0};
        for (size_t d = 0; d < search->dimensions; d++) {
            const double share = (double)step[d] / (double)(ranges[d].points - 1);
            at[d] = log(ranges[d].low) + share * log(ranges[d].high / ranges[d].low);
        }
        probe(search, at);
        size_t turning = 0;
        while (turning < search->dimensions && step[turning] + 1 == ranges[turning].points)
            step[turning++] = 0;
        step[turning]++;
    }
}

/* A range that ends at a corner is best covered by a whole number of delays. */
static void scan_corners(Search *search)
{
    enum { MOST_DELAYS = 160 };
    for (size_t i = 0; i < search->objective->survival->corner_count; i++)
        for (int delays = 1; delays <= MOST_DELAYS; delays++)
            probe(search, (const double[COORDINATES]){
                              log(search->objective->survival->corners[i] / delays)});
}

static void scan_around(Search *search, const Ranges grid, double fixed, bool quick)
{
    Ranges ranges = {grid[BASE], grid[CAP], grid[FACTOR]};
    for (size_t d = BASE; d <= CAP; d++) {
        ranges[d].low *= fixed;
        ranges[d].high *= fixed;
    }
    ranges[BASE].points /= quick ? QUICK_THINNING : 1;
    if (quick && ranges[FACTOR].points > QUICK_FACTORS)
        ranges[FACTOR].points = QUICK_FACTORS;
    scan(search, ranges);
}

/* One retry at a corner, and the next at a later one. */
static void scan_corner_pairs(Search *search)
{
    const Survival *survival = search->objective->survival;
    for (size_t near = 0; near < survival->corner_count; near++) {
        for (size_t far = near + 1; far < survival->corner_count; far++) {
            const double first = survival->corners[near];
            const double leap = survival->corners[far] - first;
            if (leap > first)
                probe(search,
                      (const double[COORDINATES]){log(first), log(leap), log(2 * leap / first)});
        }
    }
}

static Search search_of(const Objective *objective, fibretry_family family)
{
    Search search = {.objective = objective, .family = family, .dimensions = 2};
    if (family == FIBRETRY_FIXED || (family == FIBRETRY_EXPONENTIAL && objective->factor == 0))
        search.dimensions = family == FIBRETRY_FIXED ? 1 : 3;
    for (size_t i = 0; i < STARTS; i++)
        search.best[i].candidate.objective = HUGE_VAL;
    return search;
}

static Candidate refine(Search *search, bool quick)
{
    const Search scanned = *search;
    for (size_t i = 0; i < (quick ? 1 : STARTS); i++)
        descend(search, scanned.best[i]);
    descend(search, search->best[0]); /* a fresh simplex gets out of a collapsed one's rut */
    return search->best[0].candidate;
}

/* From a tenth of the textbook interval to past the longest outage, if that is within reason. */
static Range fixed_range(const Objective *objective, bool quick)
{
    const double mean = objective->survival->points[0].excess;
    const double guess = sqrt(2 * objective->goal.price * mean);
    const double longest =
        fmin(fmax(guess, survival_time_of(objective->survival, 1e-9)), 1000 * guess);
    return (Range){fmin(guess, mean) / 10, 2 * longest,
                   FIXED_POINTS / (size_t)(quick ? QUICK_THINNING : 1)};
}

void tune_families(const Objective *objective, bool quick, Candidate tuned[TUNED_FAMILIES])
{
    Search search = search_of(objective, FIBRETRY_FIXED);
    scan(&search, (const Ranges){fixed_range(objective, quick)});
    scan_corners(&search);
    tuned[TUNED_FIXED] = refine(&search, quick);

    const double log_fixed = search.best[0].at[BASE];
    for (size_t f = TUNED_LINEAR; f < TUNED_FAMILIES; f++) {
        search = search_of(objective, TUNED_FAMILY[f]);
        probe(&search, (const double[COORDINATES]){log_fixed, log_fixed, 0});
        scan_around(&search, search.dimensions > FACTOR ? ANY_FACTOR : STEADY_GROWTH,
                    exp(log_fixed), quick);
        scan_around(&search, LEAPS, exp(log_fixed), quick);
        scan_corner_pairs(&search);
        tuned[f] = refine(&search, quick);
        if (tuned[f].objective > tuned[TUNED_FIXED].objective * (1 - LEAST_GAIN)) {
            tuned[f] = tuned[TUNED_FIXED];
            tuned[f].policy.family = TUNED_FAMILY[f];
            tuned[f].policy.cap_ns = tuned[f].policy.base_ns;
        }
    }
}
