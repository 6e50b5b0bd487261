#include "sim/advice/tuning.h"

const fibretry_family TUNED_FAMILY[TUNED_FAMILIES] = {FIBRETRY_FIXED, FIBRETRY_LINEAR,
                                                      FIBRETRY_FIBONACCI, FIBRETRY_EXPONENTIAL};

/* Where outages end abruptly, some whole number of intervals should end right there. */
static void offer_corners(Search *search)
{
    enum { MOST_INTERVALS = 160 };
    const Survival *survival = search->objective->survival;
    Point point = search->starts[0];
    for (size_t i = 0; i < survival->corner_count; i++) {
        for (uint64_t count = 1; count <= MOST_INTERVALS; count++) {
            point.delays_ns[BASE] = point.delays_ns[CAP] =
                round_duration(survival->corners[i] * NS_PER_SECOND / (double)count, PRECISE, UP);
            point.retries = goal_has_limits(&search->objective->goal) ? count : FIBRETRY_UNLIMITED;
            search_offer(search, point);
        }
    }
}

void tune_families(const Objective *objective, double factor, Point tuned[TUNED_FAMILIES])
{
    for (size_t f = 0; f < TUNED_FAMILIES; f++) {
        Search search = search_start(objective, TUNED_FAMILY[f], factor, PRECISE);
        if (f == TUNED_FIXED) {
            offer_corners(&search);
        } else { /* with its cap at its base, any family is a fixed interval */
            Point level = search.starts[0];
            level.delays_ns[BASE] = level.delays_ns[CAP] = tuned[TUNED_FIXED].delays_ns[BASE];
            level.retries = tuned[TUNED_FIXED].retries;
            search_offer(&search, level);
        }
        tuned[f] = search_finish(&search);
    }
}

Optimum tune_optimum(const Objective *objective, const Point tuned[TUNED_FAMILIES])
{
    Optimum optimum = optimum_find(objective);
    const Candidate *best = &tuned[0].scored;
    for (size_t f = 1; f < TUNED_FAMILIES; f++)
        best = tuned[f].scored.objective < best->objective ? &tuned[f].scored : best;
    if (objective->survival->calls.failure_rate > 0 || goal_has_limits(&objective->goal))
        optimum_challenge(&optimum, &best->policy, objective);

    /* A list has at least one delay, but the best may be to make no retry at all. */
    const Objective priced = objective_priced(objective);
    fibretry_policy none = fibretry_policy_of(FIBRETRY_FIXED);
    none.retries = 0;
    if (objective_score(&priced, &none).objective <
        objective_score(&priced, &optimum.policy).objective)
        optimum.policy = none;
    return optimum;
}

void tune_frontier(FrontierPoint points[FRONTIER_POINTS], const Objective *given,
                   const Point tuned[TUNED_FAMILIES])
{
    static const double REFIT_STEP = 0.3;
    Objective objective = *given;
    objective.is_rough = true;
    for (int i = 0; i < FRONTIER_POINTS; i++) {
        points[i].price = objective.goal.price = ldexp(given->goal.price, i - FRONTIER_POINTS / 2);
        points[i].best[TUNED_FAMILIES] = optimum_score(&objective);
        for (size_t f = 0; f < TUNED_FAMILIES; f++) {
            Point point = tuned[f];
            point.scored.policy.jitter = FIBRETRY_JITTER_NONE;
            point_refit(&point, &objective, REFIT_STEP, COARSE_STEP / 2);
            points[i].best[f] = point.scored;
        }
    }
}
