/* The objective has many local minima, so a grid picks the starts and Nelder-Mead refines them. */
#include "sim/advice/tuning.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

const fibretry_family TUNED_FAMILY[TUNED_FAMILIES] = {FIBRETRY_FIXED, FIBRETRY_LINEAR,
                                                      FIBRETRY_FIBONACCI, FIBRETRY_EXPONENTIAL};

/* The coordinates are the logarithms of base, cap and factor - 1. */
enum { BASE, CAP, FACTOR, COORDINATES, STARTS = 4 };

typedef struct {
    double at[COORDINATES];
    Candidate candidate;
} Probe;

typedef struct {
    const Survival *survival;
    double price;
    fibretry_family family;
    size_t dimensions;
    Probe best[STARTS]; /* the best first */
} Search;

typedef struct {
    double low, high;
    size_t points;
} Range;

Candidate candidate_of(const fibretry_policy *policy, const Survival *survival, double price)
{
    const Toll toll = survival_toll(survival, policy);
    return (Candidate){*policy, toll, toll_objective(toll, price)};
}

/* Rounded up, so that a delay meant to reach a corner does. */
static int64_t delay_ns(double log_seconds)
{
    return llround(ceil(fmin(fmax(exp(log_seconds) * NS_PER_SECOND * (1 - 1e-14), 1), 0x1p62)));
}

static double probe(Search *search, const double at[COORDINATES])
{
    fibretry_policy policy = fibretry_policy_of(search->family);
    policy.base_ns = delay_ns(at[BASE]);
    if (search->dimensions > CAP)
        policy.cap_ns = delay_ns(fmax(at[CAP], at[BASE]));
    if (search->dimensions > FACTOR)
        policy.factor = 1 + exp(fmin(at[FACTOR], 20));
    const Probe found = {{at[BASE], at[CAP], at[FACTOR]},
                         candidate_of(&policy, search->survival, search->price)};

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
    for (size_t i = 0; i < search->survival->corner_count; i++)
        for (int delays = 1; delays <= MOST_DELAYS; delays++)
            probe(search, (const double[COORDINATES]){log(search->survival->corners[i] / delays)});
}

/* Where outages are of two very different lengths, the best schedule leaps from one to the other.
 */
static void scan_leaps(Search *search, double fixed, size_t thinning)
{
    const Survival *survival = search->survival;
    scan(search, (const Range[COORDINATES]){{fixed / 10000, fixed, 24 / thinning},
                                            {2 * fixed, 2000 * fixed, 7},
                                            {30, 30000, 4}});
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

static Search search_of(const Survival *survival, double price, fibretry_family family)
{
    Search search = {.survival = survival, .price = price, .family = family, .dimensions = 2};
    if (family == FIBRETRY_FIXED || family == FIBRETRY_EXPONENTIAL)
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

void tune_families(const Survival *survival, double price, bool quick,
                   Candidate tuned[TUNED_FAMILIES])
{
    const double mean = survival->points[0].excess;
    const double guess = sqrt(2 * price * mean);
    const double longest = fmin(fmax(guess, survival_time_of(survival, 1e-9)), 1000 * guess);
    const size_t thinning = quick ? 3 : 1;

    Search search = search_of(survival, price, FIBRETRY_FIXED);
    scan(&search,
         (const Range[COORDINATES]){{fmin(guess, mean) / 10, 2 * longest, 600 / thinning}});
    scan_corners(&search);
    tuned[0] = refine(&search, quick);

    const double fixed_at = search.best[0].at[BASE];
    const double fixed = exp(fixed_at);
    for (size_t f = 1; f < TUNED_FAMILIES; f++) {
        search = search_of(survival, price, TUNED_FAMILY[f]);
        const bool has_factor = search.dimensions > FACTOR;
        probe(&search, (const double[COORDINATES]){fixed_at, fixed_at, 0});
        scan(&search, (const Range[COORDINATES]){
                          {fixed / 10000, 2 * fixed, (has_factor ? 30 : 120) / thinning},
                          {fixed / 1.5, 40 * fixed, has_factor ? 6 : 10},
                          {0.001, 10, quick ? 7 : 11}});
        scan_leaps(&search, fixed, thinning);
        tuned[f] = refine(&search, quick);
        if (tuned[f].objective > tuned[0].objective * (1 - 1e-5)) { /* growing gains it nothing */
            tuned[f] = tuned[0];
            tuned[f].policy.family = TUNED_FAMILY[f];
            tuned[f].policy.cap_ns = tuned[f].policy.base_ns;
        }
    }
}
