/* The search for the best policy of one kind: a grid picks starts, and line searches refine them.
 */
#ifndef SIM_ADVICE_SEARCH_H
#define SIM_ADVICE_SEARCH_H

#include "sim/advice/objective.h"

enum { BASE, CAP, MOST_STARTS = 3 };

#define COARSE_STEP 0.02 /* a last step that finds an objective to about 0.01% */

/* A policy as the search holds it. It may be copied. */
typedef struct {
    Candidate scored; /* its policy has the family, jitter and factor; see point_policy() */

    /* A base, a base and a cap, or a list's delays. Each moves among durations as round as itself.
     */
    int64_t delays_ns[MOST_LISTED];
    Roundness roundness[MOST_LISTED];
    size_t count;

    uint64_t retries; /* past MOST_LISTED, it makes only as many as fit in the time limit */
    bool tunes_factor;
} Point;

typedef struct {
    const Objective *objective;
    Point starts[MOST_STARTS]; /* the best first */
} Search;

/* A list's delays stay in the point. */
fibretry_policy point_policy(const Point *point);

void point_score(Point *point, const Objective *objective);

/* Moves its durations and factor for as long as that helps, by shares from `step` to `last_step`.
 */
void point_refit(Point *point, const Objective *objective, double step, double last_step);

/* The same for its number of retries too, from afar. */
void point_improve(Point *point, const Objective *objective);

/* Scores a grid of this family's policies. An exponential's factor is tuned if it is 0. */
Search search_start(const Objective *objective, fibretry_family family, double factor,
                    Roundness roundness);

/* Keeps it as a start if it is among the best. */
void search_offer(Search *search, Point point);

/* The best that its starts lead to. Its objective is at least OVER_LIMIT if nothing is allowed. */
Point search_finish(const Search *search);

#endif
