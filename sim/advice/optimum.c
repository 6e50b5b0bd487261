/*
 * The optimal inspection problem (Barlow, Hunter and Proschan, 1963), by dynamic programming.
 *
 * With S(t) the share of outages that last past t, a retry at t is followed by another for just
 * that share. So but for a constant, the mean outage, the objective is the sum over retries of S(t)
 * × (next delay + price). For T uniform on 0 to 100 s and a price of 2 s, retries at 50 and 100 s
 * score 1 × 52 + 0.5 × 52 - 50 = 28; the best ten, at 19, 36, 51... s, score 14.35.
 *
 * On a grid of times, the best that can follow a retry at node i is
 *
 *     V(i) = min over j > i of S(i) × (t(j) - t(i) + price) + V(j).
 *
 * Each j is a straight line in S, and S only rises as i goes back. So keeping the lower envelope of
 * those lines solves the whole grid in linear time.
 *
 * Under limits a node may also give up, and a limit of R retries repeats the pass R times, each on
 * the values of the last. Failures at random break the argument, so there the result is only a
 * start.
 */
#include "sim/advice/optimum.h"

#include "sim/advice/polish.h"
#include "sim/model/walk.h"

#include <math.h>
#include <string.h>

enum { GRID_BUDGET = 250000, MOST_NODES_A_DELAY = 1000, LONGEST_RIVAL = 500 };

/* How much of the objective a shorter list may give away. */
static const double TRIM_TOLERANCE = 5e-5;

/* A retry's time is rounded by at most these shares of its delay, and of the objective. */
static const double DELAY_PRECISION = 1e-3;
static const double OBJECTIVE_PRECISION = 2e-4;

/* A limit on retries keeps a choice for each node and retry, so its grid is coarser. */
enum { COARSE_GRID_BUDGET = 20000, MOST_CHOICES = 50000000 };

typedef struct {
    SurvivalPoint at;
    double value;
    double then; /* its value as the next retry: the same, or with one retry fewer left */
} Node;

typedef struct {
    Node *nodes;
    size_t count;
    size_t pieces;  /* of the survival table that the grid covers */
    uint32_t *next; /* for each pass and node, that of the best next retry; 0 for none */
    size_t passes;
} Grid;

/* About how many retries the optimum makes in a piece, where delays are sqrt(2 price / hazard). */
static double retries_in(const SurvivalPoint *piece, double price)
{
    const double drop = fmax(piece[0].share - piece[1].share, 0);
    if (drop == 0)
        return 0;
    return sqrt(drop * (piece[1].time - piece[0].time) /
                (price * (piece[0].share + piece[1].share)));
}

static void make_grid(Grid *grid, const Objective *objective, double budget)
{
    const Survival *survival = objective->survival;
    const double price = objective->goal.price;
    const double longest = goal_has_limits(&objective->goal) ? HUGE_VAL : LONGEST_OPTIMUM;
    double retries = 0;
    for (grid->pieces = 0; grid->pieces + 1 < survival->count && retries < longest;)
        retries += retries_in(&survival->points[grid->pieces++], price);
    const double fineness = fmin(budget / fmin(retries, longest), MOST_NODES_A_DELAY);
    const size_t most = (size_t)(fineness * fmin(retries, longest)) + grid->pieces + 2;
    grid->nodes = g_new0(Node, most);

    grid->nodes[0].at = survival->points[0];
    grid->count = 1;
    for (size_t piece = 0; piece < grid->pieces; piece++) {
        const SurvivalPoint *from = &survival->points[piece];
        const double parts = floor(fineness * retries_in(from, price)) + 1;
        size_t cursor = piece;
        for (size_t part = 1; (double)part <= parts && grid->count < most; part++) {
            const double back = (from[1].time - from->time) * (1 - (double)part / parts);
            grid->nodes[grid->count++].at = survival_at(survival, from[1].time - back, &cursor);
        }
    }
}

/* The best delay to repeat from here on, if the density is smooth. */
static double steady_delay(SurvivalPoint from, double price)
{
    return from.share > 0 ? sqrt(2 * price * from.excess / from.share) : 0;
}

static double line_at(const Node *node, double share)
{
    return share * node->at.time + node->then;
}

/* Whether b is nowhere below both a and c, which are later and earlier than it. */
static bool is_covered(const Node *a, const Node *b, const Node *c)
{
    return (b->then - a->then) * (b->at.time - c->at.time) >=
           (c->then - b->then) * (a->at.time - b->at.time);
}

/* What is left to pay at a node with no retry after it on the grid. */
static double final_value(SurvivalPoint at, const Goal *goal)
{
    return at.excess + at.share * (goal_has_limits(goal)
                                       ? goal->give_up_price
                                       : goal->price / 2 + steady_delay(at, goal->price));
}

/* Appends a node's line to the envelope, less those that it covers. Returns the new end. */
static size_t offer(const Node *nodes, size_t offered, size_t *envelope, size_t first, size_t end)
{
    while (end - first > 1 &&
           is_covered(&nodes[envelope[end - 2]], &nodes[envelope[end - 1]], &nodes[offered]))
        end--;
    envelope[end] = offered;
    return end + 1;
}

static void solve_pass(const Grid *grid, const Objective *objective, uint32_t *choices,
                       size_t *envelope)
{
    const Goal *goal = &objective->goal;
    const Calls *calls = &objective->survival->calls;
    const double end_time = grid->nodes[grid->count - 1].at.time;
    const double least_delay =
        calls->failure_rate > 0 ? fmin(polish_shortest_delay(objective), end_time) : 0;
    Node *nodes = grid->nodes;
    size_t first = 0;
    size_t end = 0;
    for (size_t i = grid->count, offered = grid->count; i-- > 0;) {
        const double least_gap = (i > 0 ? calls->attempt_time : 0) + least_delay;
        while (offered - 1 > i && nodes[offered - 1].at.time - nodes[i].at.time >= least_gap)
            end = offer(nodes, --offered, envelope, first, end);
        const double share = i > 0 ? nodes[i].at.share : 1; /* blips wait for the first retry too */
        while (end - first > 1 && line_at(&nodes[envelope[first + 1]], share) <=
                                      line_at(&nodes[envelope[first]], share))
            first++;
        const Node *next = end > first ? &nodes[envelope[first]] : NULL;
        const double going_on =
            next ? share * (next->at.time - nodes[i].at.time + goal->price) + next->then : HUGE_VAL;
        const double stopping =
            !next || (i > 0 && goal_has_limits(goal)) ? final_value(nodes[i].at, goal) : HUGE_VAL;
        choices[i] = going_on < stopping ? (uint32_t)envelope[first] : 0;
        nodes[i].value = fmin(going_on, stopping);
        if (grid->passes == 0)
            nodes[i].then = nodes[i].value;
    }
}

static int64_t whole_delay(double ns)
{
    return llround(fmin(fmax(ns, 1), LONGEST_NS));
}

/* A power of ten of nanoseconds, to which a time can be rounded at no cost that shows. */
static double quantum_ns(double delay, double objective)
{
    return pow(10, floor(log10(fmax(fmin(DELAY_PRECISION * delay, OBJECTIVE_PRECISION * objective) *
                                        NS_PER_SECOND,
                                    1))));
}

/* Each retry's time is rounded up, so that one meant for the end of an outage is not too early. */
static size_t read_path(const Grid *grid, const Objective *objective, int64_t *delays_ns)
{
    const Node *nodes = grid->nodes;
    const Goal *goal = &objective->goal;
    const double value =
        nodes[0].value - nodes[0].at.excess - goal->give_up_price * objective_unsaved(objective);
    const double latest_ns =
        goal_has_limits(goal) ? round(goal->last_start * NS_PER_SECOND) : HUGE_VAL;
    const double attempt_ns = round(objective->survival->calls.attempt_time * NS_PER_SECOND);
    size_t count = 0;
    double failed_ns = 0;
    for (size_t i = 0;
         count + 1 < LONGEST_OPTIMUM && (grid->passes == 0 || count < grid->passes);) {
        const size_t next =
            grid->next[(grid->passes > 0 ? grid->passes - 1 - count : 0) * grid->count + i];
        if (next == 0)
            break;
        const double quantum = quantum_ns(nodes[next].at.time - nodes[i].at.time, value);
        const double time_ns = quantum * ceil(round(nodes[next].at.time * NS_PER_SECOND) / quantum);
        delays_ns[count] = whole_delay(fmin(time_ns, latest_ns) - failed_ns);
        failed_ns += (double)delays_ns[count++] + attempt_ns;
        i = next;
    }
    return count;
}

/* Fills `delays_ns`, and returns their number. With `passes` 0, for any number of retries. */
static size_t find_delays(const Objective *objective, size_t passes, int64_t *delays_ns)
{
    Grid grid = {.passes = passes};
    make_grid(&grid, objective,
              passes > 0 || objective->is_rough ? COARSE_GRID_BUDGET : GRID_BUDGET);
    g_autofree size_t *envelope = g_new0(size_t, grid.count);
    grid.next = g_new(uint32_t, MAX(passes, 1) * grid.count);
    for (size_t pass = 0; pass < MAX(passes, 1); pass++) {
        for (Node *node = grid.nodes; node < grid.nodes + grid.count; node++)
            node->then = pass > 0 ? node->value : final_value(node->at, &objective->goal);
        solve_pass(&grid, objective, grid.next + pass * grid.count, envelope);
    }
    const size_t count = read_path(&grid, objective, delays_ns);
    g_free(grid.nodes);
    g_free(grid.next);
    return count;
}

static SurvivalPoint point_after(const Survival *survival, const int64_t *delays_ns, size_t count)
{
    double elapsed_ns =
        count > 1 ? (double)(count - 1) * survival->calls.attempt_time * NS_PER_SECOND : 0;
    for (size_t i = 0; i < count; i++)
        elapsed_ns += (double)delays_ns[i];
    return survival_at(survival, elapsed_ns / NS_PER_SECOND, &(size_t){0});
}

static double objective_of(Optimum *optimum, size_t count, const Objective *objective)
{
    optimum->policy.delay_count = count;
    optimum->policy.base_ns = optimum->storage[0];
    return objective_score(objective, &optimum->policy).objective;
}

/* Ends the list with delay number `count`, as it is or as best suits the tail. */
static double end_at(Optimum *optimum, size_t count, const Objective *objective)
{
    int64_t *last = &optimum->storage[count - 1];
    const int64_t own = *last;
    const double with_own = objective_of(optimum, count, objective);
    const double steady = steady_delay(
        point_after(objective->survival, optimum->storage, count - 1), objective->goal.price);
    const double quantum = quantum_ns(steady, HUGE_VAL);
    *last = whole_delay(quantum * round(steady * NS_PER_SECOND / quantum));
    const double with_steady = objective_of(optimum, count, objective);
    if (with_own <= with_steady) {
        *last = own;
        optimum->policy.base_ns = optimum->storage[0];
    }
    return fmin(with_own, with_steady);
}

static void trim(Optimum *optimum, size_t length, const Objective *objective)
{
    optimum->storage[length] = optimum->storage[length - 1];
    const double best = end_at(optimum, length + 1, objective);
    for (size_t count = 1; count <= length; count += 1 + count / 16) {
        const int64_t own = optimum->storage[count - 1];
        if (end_at(optimum, count, objective) <= best * (1 + TRIM_TOLERANCE))
            return;
        optimum->storage[count - 1] = own;
    }
    objective_of(optimum, length + 1, objective);
}

/* After the list, its last delay repeats. This is what delays that follow the hazard would save. */
static double shortfall_of(const Optimum *optimum, const Survival *survival, double price)
{
    SurvivalPoint piece[2] = {point_after(survival, optimum->storage, optimum->policy.delay_count)};
    double shortfall = piece[0].share * steady_delay(piece[0], price);
    for (size_t i = 0; i < survival->count; i++) {
        piece[1] = survival->points[i];
        if (piece[1].time > piece[0].time && piece[0].share > 0) {
            shortfall -= price * (piece[0].share + piece[1].share) * retries_in(piece, price);
            piece[0] = piece[1];
        }
    }
    return fmax(shortfall, 0);
}

Optimum optimum_find(const Objective *given)
{
    const Objective objective = objective_priced(given);
    const Goal *goal = &objective.goal;
    Optimum optimum = {.policy = fibretry_policy_of(FIBRETRY_LIST),
                       .storage = g_new0(int64_t, LONGEST_OPTIMUM)};
    optimum.policy.delays_ns = optimum.storage;
    size_t length = find_delays(&objective, 0, optimum.storage);
    const double choices =
        (double)goal->max_retries * (double)(COARSE_GRID_BUDGET + objective.survival->count);
    if (goal->max_retries > 0 && length > goal->max_retries && choices <= MOST_CHOICES)
        length = find_delays(&objective, goal->max_retries, optimum.storage);
    g_assert(length > 0); /* the first node may not give up */

    if (goal_has_limits(goal)) {
        optimum.policy.delay_count = length;
        optimum.policy.base_ns = optimum.storage[0];
        optimum.policy.retries = length + 1 < LONGEST_OPTIMUM ? length : FIBRETRY_UNLIMITED;
        optimum.policy.retries = objective_retries_that_fit(&objective, &optimum.policy);
    } else {
        trim(&optimum, length, &objective);
        if (length > LONGEST_OPTIMUM * 9 / 10)
            optimum.shortfall = shortfall_of(&optimum, objective.survival, goal->price);
    }
    if (objective.survival->calls.failure_rate > 0)
        polish_list(&optimum.policy, optimum.storage, LONGEST_OPTIMUM, &objective);
    return optimum;
}

void optimum_challenge(Optimum *optimum, const fibretry_policy *rival, const Objective *given)
{
    const Objective objective = objective_priced(given);
    int64_t delays_ns[LONGEST_RIVAL + 1];
    fibretry_policy list = fibretry_policy_of(FIBRETRY_LIST);
    list.delays_ns = delays_ns;
    list.delay_count = 0;
    const uint64_t steady =
        goal_has_limits(&objective.goal) ? UINT64_MAX : fibretry_steady_retry(rival);
    for (Walk walk = walk_start(rival, DELAYS_MEAN, objective.survival->calls.attempt_time);
         walk.retry < steady && walk.retry < LONGEST_RIVAL && walk_next(&walk) == FIBRETRY_RETRY;)
        delays_ns[list.delay_count++] = whole_delay(walk.delay_ns);
    if (list.delay_count == 0)
        return;
    list.base_ns = delays_ns[0];
    list.retries = goal_has_limits(&objective.goal) && list.delay_count < LONGEST_RIVAL
                       ? list.delay_count
                       : FIBRETRY_UNLIMITED;
    list.retries = objective_retries_that_fit(&objective, &list);
    polish_list(&list, delays_ns, COUNT_OF(delays_ns), &objective);
    if (objective_score(&objective, &list).objective <
        objective_score(&objective, &optimum->policy).objective) {
        optimum->policy = list;
        optimum->policy.delays_ns =
            memcpy(optimum->storage, delays_ns, list.delay_count * sizeof *delays_ns);
        optimum->shortfall = 0;
    }
}
