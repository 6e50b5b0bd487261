/*
 * Where to look for each family's best policy. The objective has many local minima, since a retry
 * can fall just before or just after a cluster of outages, so the grids here are wide.
 *
 * The fixed interval comes first, from around sqrt(2 × price × mean outage), and sets the scale for
 * the families that grow. For exponential outages of mean 100 s and a price of 2 s, that guess is
 * 20 s and the search ends at 19.355 s. Under limits, each number of retries is also tried on its
 * own.
 */
#include "sim/advice/tuning.h"

#include "sim/advice/search.h"

#include <math.h>

const fibretry_family TUNED_FAMILY[TUNED_FAMILIES] = {FIBRETRY_FIXED, FIBRETRY_LINEAR,
                                                      FIBRETRY_FIBONACCI, FIBRETRY_EXPONENTIAL};

/* Bases and caps are multiples of the best fixed interval; the third is factor - 1. */
static const Ranges STEADY_GROWTH = {{1e-4, 2, 120}, {1 / 1.5, 40, 10}};
static const Ranges ANY_FACTOR = {{1e-4, 2, 30}, {1 / 1.5, 40, 6}, {0.001, 10, 11}};

/* Where outages are of two very different lengths, the best schedule leaps between them. */
static const Ranges LEAPS = {{1e-4, 1, 24}, {2, 2000, 7}, {30, 30000, 4}};

/* For a set number of retries: the last one's time as a share of the limit, cap ÷ base, factor - 1.
 */
static const Ranges SPANS = {{1e-3, 1, 10}, {3, 1e8, 4}, {0.1, 100, 10}};

enum { FIXED_POINTS = 600, QUICK_THINNING = 3, QUICK_FACTORS = 7 };

/* A family that gains less than this share over the fixed interval is given its constant delay. */
static const double LEAST_GAIN = 1e-5;

/* Where outages end abruptly, at a corner of the survival table, a retry should fall right on it.
 */
static void scan_corners(Search *search)
{
    enum { MOST_DELAYS = 160 };
    for (size_t i = 0; i < search->objective.survival->corner_count; i++)
        for (int delays = 1; delays <= MOST_DELAYS; delays++)
            search_probe(search, (const double[COORDINATES]){
                                     log(search->objective.survival->corners[i] / delays)});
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
    search_scan(search, ranges);
}

/* One retry at a corner, and the next at a later one. */
static void scan_corner_pairs(Search *search)
{
    const Survival *survival = search->objective.survival;
    for (size_t near = 0; near < survival->corner_count; near++) {
        for (size_t far = near + 1; far < survival->corner_count; far++) {
            const double first = survival->corners[near];
            const double leap = survival->corners[far] - first;
            if (leap > first)
                search_probe(search, (const double[COORDINATES]){log(first), log(leap),
                                                                 log(2 * leap / first)});
        }
    }
}

static void scan_set_retries(Search *search, bool quick)
{
    enum { EVERY_NUMBER_UP_TO = 8 };
    const Goal *goal = &search->objective.goal;
    const Survival *survival = search->objective.survival;
    const uint64_t most = goal->max_retries > 0 && goal->max_retries < MOST_SET_RETRIES
                              ? goal->max_retries
                              : MOST_SET_RETRIES;
    Ranges ranges = {SPANS[BASE], SPANS[CAP], SPANS[FACTOR]};
    ranges[BASE].low *= fmin(goal->last_start, survival->points[survival->count - 1].time);
    ranges[BASE].high *= goal->last_start;
    ranges[BASE].points /= quick ? 2 : 1;
    for (uint64_t retries = most; goal_has_limits(goal) && retries > 0;
         retries -= retries > EVERY_NUMBER_UP_TO ? retries / 4 : 1) {
        search->retries = retries;
        search_scan(search, ranges);
        for (size_t i = 0; i < survival->corner_count; i++)
            search_probe(search, (const double[COORDINATES]){log(survival->corners[i])});
    }
    search->retries = 0;
}

/* From a tenth of the textbook interval to past the longest outage, if that is within reason. */
static Range fixed_range(const Objective *objective, bool quick)
{
    static const double LONGEST_SHARE = 1e-9; /* of outages, that outlast "the longest" */
    const Goal *goal = &objective->goal;
    const double mean = fmax(objective->survival->points[0].excess, objective->space.min_delay);
    const double guess = sqrt(2 * goal->price * mean);
    const double longest =
        fmin(fmax(guess, survival_time_of(objective->survival, LONGEST_SHARE)), 1000 * guess);
    const double low = fmax(fmin(guess, mean) / 10, objective->space.min_delay);
    return (Range){low, goal_has_limits(goal) ? goal->last_start : 2 * fmax(longest, 2 * low),
                   FIXED_POINTS / (size_t)(quick ? QUICK_THINNING : 1)};
}

/* The better of a set number of retries, and as many as the limits allow. The first wins a tie. */
static Candidate finish(Search *open, const Objective *objective, bool quick)
{
    Search set = search_of(objective, open->family);
    scan_set_retries(&set, quick);
    const Candidate with_set = search_refine(&set, quick);
    const Candidate with_open = search_refine(open, quick);
    return with_set.objective <= with_open.objective * (1 + LEAST_GAIN) ? with_set : with_open;
}

static Candidate tune_growing(const Objective *objective, fibretry_family family, double log_fixed,
                              bool quick)
{
    Search search = search_of(objective, family);
    search_probe(&search, (const double[COORDINATES]){log_fixed, log_fixed, 0});
    scan_around(&search, search.dimensions > FACTOR ? ANY_FACTOR : STEADY_GROWTH, exp(log_fixed),
                quick);
    scan_around(&search, LEAPS, exp(log_fixed), quick);
    scan_corner_pairs(&search);
    return finish(&search, objective, quick);
}

void tune_families(const Objective *objective, bool quick, Candidate tuned[TUNED_FAMILIES])
{
    Objective any =
        *objective; /* the fixed interval sets the scale, even where it is not allowed */
    any.space.backs_off = false;
    Search search = search_of(&any, FIBRETRY_FIXED);
    search_scan(&search, (const Ranges){fixed_range(objective, quick)});
    scan_corners(&search);
    if (objective->space.backs_off)
        tuned[TUNED_FIXED] = tuned[TUNED_LINEAR] = (Candidate){.objective = HUGE_VAL};
    else
        tuned[TUNED_FIXED] = finish(&search, objective, quick);

    const double log_fixed = fmax(search.best[0].at[BASE], log(objective->space.min_delay));
    for (size_t f = objective->space.backs_off ? TUNED_FIBONACCI : TUNED_LINEAR; f < TUNED_FAMILIES;
         f++) {
        const Target *target = objective->space.target;
        tuned[f].objective = HUGE_VAL;
        if (target && !(target->families & BIT(TUNED_FAMILY[f])))
            continue;
        tuned[f] = tune_growing(objective, TUNED_FAMILY[f], log_fixed, quick);
        if (objective->space.backs_off || target)
            continue;
        fibretry_policy disguised = tuned[TUNED_FIXED].policy;
        disguised.family = TUNED_FAMILY[f];
        disguised.cap_ns = disguised.base_ns;
        const Candidate steady = objective_score(objective, &disguised);
        if (tuned[f].objective > steady.objective * (1 - LEAST_GAIN))
            tuned[f] = steady;
    }
}
