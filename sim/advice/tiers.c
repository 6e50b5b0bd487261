/*
 * The very best policy often has a factor of 14 or a cap of 1,373 minutes, to gain 0.1%. Nobody
 * would ship that, and the outages are not known so well. So there are three tiers, and the first
 * whose best objective is within 5% of the best of all is taken:
 *
 *   1. ×2 or Fibonacci.
 *   2. Fixed, linear, ×1.5, ×3 or ×4.
 *   3. A list of delays that never shrink, as webhook senders publish.
 *
 * Within the tier, 1% more is spent on the fewest retries, then on the widest jitter, and then on
 * the roundest numbers.
 */
#include "sim/advice/tuning.h"

#include <math.h>

static const double PLAINNESS_COST = 0.01;
static const double MOST_UNAVOIDABLE = 100; /* in prices of a retry, so that 1% of it is one */

/* First steps, as shares, after a change that moves the best durations far, and a little. */
static const double WIDE_STEP = 0.3;
static const double NARROW_STEP = 0.05;

static const struct {
    int tier;
    fibretry_family family;
    double factor;
} KINDS[] = {
    {1, FIBRETRY_EXPONENTIAL, 2}, {1, FIBRETRY_FIBONACCI, 0},     {2, FIBRETRY_FIXED, 0},
    {2, FIBRETRY_LINEAR, 0},      {2, FIBRETRY_EXPONENTIAL, 1.5}, {2, FIBRETRY_EXPONENTIAL, 3},
    {2, FIBRETRY_EXPONENTIAL, 4}, {3, FIBRETRY_LIST, 0},
};

enum { KIND_COUNT = COUNT_OF(KINDS) };

/* A policy on its way to being plain. */
typedef struct {
    Point point;
    size_t jitter; /* its index in the space */
    const Objective *objective;
    double worst; /* objective that is acceptable */
} Draft;

/* It starts as the optimum, shrunk if jitter would take that past the time limit. */
static Point best_list(const fibretry_policy *optimum, const Objective *objective)
{
    const Goal *goal = &objective->goal;
    Point list = {.scored.policy = space_policy(&objective->space, FIBRETRY_LIST, 0),
                  .count = MOST_LISTED,
                  .retries = optimum->retries};
    double scale = 1;
    if (goal_has_limits(goal)) {
        const fibretry_policy unit = space_policy(&objective->space, FIBRETRY_FIXED, 0);
        scale = NS_PER_SECOND / (double)fibretry_delay_window(&unit, 1).high_ns;
        list.retries = CLAMP(optimum->retries, 1, goal_most_retries(goal));
    }
    for (size_t i = 0; i < MOST_LISTED; i++) {
        const double delay_ns = fmax(scale * (double)fibretry_nominal_delay(optimum, i + 1),
                                     objective->space.min_delay * NS_PER_SECOND);
        list.delays_ns[i] = round_duration(delay_ns, TWO_DIGITS, DOWN);
        list.roundness[i] = TWO_DIGITS;
    }
    point_improve(&list, objective);
    return list;
}

/* Takes a changed policy if, with its durations fitted again, it is acceptable. */
static bool accept(Draft *draft, Point changed, double step)
{
    point_refit(&changed, draft->objective, step, COARSE_STEP);
    if (!(changed.scored.objective <= draft->worst))
        return false;
    draft->point = changed;
    return true;
}

static void cut_retries(Draft *draft)
{
    for (uint64_t too_few = 0; too_few + 1 < draft->point.scored.policy.retries;) {
        const uint64_t enough = draft->point.scored.policy.retries;
        Point fewer = draft->point;
        fewer.retries = enough <= MOST_LISTED ? enough - 1 : too_few + (enough - too_few) / 2;
        too_few = accept(draft, fewer, WIDE_STEP) ? too_few : fewer.retries;
    }
}

static void widen_jitter(Draft *draft)
{
    const Space *space = &draft->objective->space;
    for (size_t jitter = space->widest_jitter; jitter > draft->jitter; jitter--) {
        Point wider = draft->point;
        wider.scored.policy = space_policy(space, wider.scored.policy.family, jitter);
        wider.scored.policy.factor = draft->point.scored.policy.factor;
        if (accept(draft, wider, WIDE_STEP))
            draft->jitter = jitter;
    }
}

static void round_delays(Draft *draft, Roundness roundness)
{
    for (size_t i = 0; i < draft->point.count; i++) {
        Point rounder = draft->point;
        rounder.roundness[i] = roundness;
        rounder.delays_ns[i] = round_duration((double)rounder.delays_ns[i], roundness, DOWN);
        accept(draft, rounder, NARROW_STEP);
    }
}

static void make_plain(Draft *draft)
{
    const bool has_limits = goal_has_limits(&draft->objective->goal);
    if (has_limits)
        cut_retries(draft);
    widen_jitter(draft);
    if (has_limits && draft->point.scored.policy.family != FIBRETRY_LIST) {
        Point uncapped = draft->point;
        uncapped.count = 1;
        accept(draft, uncapped, WIDE_STEP);
    }
    round_delays(draft, ROUND);
    round_delays(draft, VERY_ROUND);
}

static int unroundness(const Point *point)
{
    int sum = 0;
    for (size_t i = 0; i < point->count; i++)
        sum += (int)point->roundness[i];
    return sum;
}

static bool is_plainer(const Draft *a, const Draft *b)
{
    if (a->point.scored.policy.retries != b->point.scored.policy.retries)
        return a->point.scored.policy.retries < b->point.scored.policy.retries;
    if (a->jitter != b->jitter)
        return a->jitter > b->jitter;
    if (unroundness(&a->point) != unroundness(&b->point))
        return unroundness(&a->point) < unroundness(&b->point);
    return a->point.scored.objective < b->point.scored.objective * (1 - TIE);
}

/* In this tier, or with 0 in any. */
static const Point *best_of(const Point points[KIND_COUNT], int tier)
{
    const Point *best = NULL;
    for (size_t k = 0; k < KIND_COUNT; k++)
        if ((tier == 0 || KINDS[k].tier == tier) &&
            (!best || points[k].scored.objective < best->scored.objective))
            best = &points[k];
    return best;
}

double tiers_margin(const Objective *objective, const Means *means, double share)
{
    const Goal *goal = &objective->goal;
    const double unavoidable = goal->give_up_price * objective_unsaved(objective);
    return share *
           (goal_value(goal, means) - fmax(unavoidable - MOST_UNAVOIDABLE * goal->price, 0));
}

static double raised(const Candidate *candidate, const Objective *objective, double share)
{
    return candidate->objective + tiers_margin(objective, &candidate->means, share);
}

Point tiers_recommend(const Objective *objective, const fibretry_policy *optimum)
{
    /* Nothing beats the optimum, so a first tier that is close to it ends the search. */
    const Candidate bound = objective_score(
        &(Objective){.survival = objective->survival, .goal = objective->goal}, optimum);
    const double close = bound.objective < MISSED_GOAL ? raised(&bound, objective, GOOD_ENOUGH) : 0;
    bool is_settled = false;
    Point points[KIND_COUNT];
    for (size_t k = 0; k < KIND_COUNT; k++) {
        if (is_settled && KINDS[k].tier > 1) {
            points[k] = (Point){.scored.objective = HUGE_VAL};
        } else if (KINDS[k].family == FIBRETRY_LIST) {
            points[k] = best_list(optimum, objective);
        } else {
            const Search search =
                search_start(objective, KINDS[k].family, KINDS[k].factor, TWO_DIGITS);
            points[k] = search_finish(&search);
        }
        is_settled |= KINDS[k].tier == 1 && points[k].scored.objective <= close;
    }
    const Point *best = best_of(points, 0);
    if (best->scored.objective >= MISSED_GOAL)
        return *best;

    const double good_enough = raised(&best->scored, objective, GOOD_ENOUGH);
    int tier = 1;
    while (best_of(points, tier)->scored.objective > good_enough)
        tier++;
    best = best_of(points, tier);
    const double worst = raised(&best->scored, objective, PLAINNESS_COST);

    Draft plainest = {0};
    for (size_t k = 0; k < KIND_COUNT; k++) {
        if (KINDS[k].tier != tier || points[k].scored.objective > worst)
            continue;
        Draft draft = {points[k], 0, objective, worst};
        make_plain(&draft);
        if (!plainest.objective || is_plainer(&draft, &plainest))
            plainest = draft;
    }
    return plainest.point;
}
