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
 */
#include "sim/advice/optimum.h"

#include <math.h>
#include <stdlib.h>

enum { GRID_BUDGET = 250000, MOST_NODES_A_DELAY = 1000 };

/* How much of the objective a shorter list may give away. */
static const double TRIM_TOLERANCE = 5e-5;

typedef struct {
    SurvivalPoint at;
    double value;
    size_t next; /* the node of the best next retry */
} Node;

typedef struct {
    Node *nodes;
    size_t count;
    size_t pieces; /* of the survival table that the grid covers */
} Grid;

/* About how many retries the optimum makes in a piece, where delays are sqrt(2 price / hazard). */
static double retries_in(const SurvivalPoint *piece, double price)
{
    const double drop = fmax(piece[0].share - piece[1].share, 0);
    return sqrt(drop * (piece[1].time - piece[0].time) /
                (price * (piece[0].share + piece[1].share)));
}

static bool make_grid(Grid *grid, const Survival *survival, double price)
{
    double retries = 0;
    for (grid->pieces = 0; grid->pieces + 1 < survival->count && retries < LONGEST_OPTIMUM;)
        retries += retries_in(&survival->points[grid->pieces++], price);
    const double fineness = fmin(GRID_BUDGET / fmin(retries, LONGEST_OPTIMUM), MOST_NODES_A_DELAY);
    const size_t most = (size_t)(fineness * fmin(retries, LONGEST_OPTIMUM)) + grid->pieces + 2;
    grid->nodes = malloc(most * sizeof *grid->nodes);
    if (!grid->nodes)
        return false;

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
    return true;
}

/* The best delay to repeat from here on, if the density is smooth. */
static double steady_delay(SurvivalPoint from, double price)
{
    return from.share > 0 ? sqrt(2 * price * from.excess / from.share) : 0;
}

static double line_at(const Node *node, double share)
{
    return share * node->at.time + node->value;
}

/* Whether b is nowhere below both a and c, which are later and earlier than it. */
static bool is_covered(const Node *a, const Node *b, const Node *c)
{
    return (b->value - a->value) * (b->at.time - c->at.time) >=
           (c->value - b->value) * (a->at.time - b->at.time);
}

static void solve(const Grid *grid, double price, size_t *envelope)
{
    Node *nodes = grid->nodes;
    Node *last = &nodes[grid->count - 1];
    last->value = last->at.excess + last->at.share * (price / 2 + steady_delay(last->at, price));
    size_t first = 0;
    size_t end = 0;
    envelope[end++] = grid->count - 1;
    for (size_t i = grid->count - 1; i-- > 0;) {
        const double share = nodes[i].at.share;
        while (end - first > 1 && line_at(&nodes[envelope[first + 1]], share) <=
                                      line_at(&nodes[envelope[first]], share))
            first++;
        const Node *next = &nodes[envelope[first]];
        nodes[i].next = envelope[first];
        nodes[i].value = share * (next->at.time - nodes[i].at.time + price) + next->value;
        while (end - first > 1 &&
               is_covered(&nodes[envelope[end - 2]], &nodes[envelope[end - 1]], &nodes[i]))
            end--;
        envelope[end++] = i;
    }
}

static int64_t whole_delay(double ns)
{
    return llround(fmin(fmax(ns, 1), LONGEST_NS));
}

/* A power of ten of nanoseconds, to which a time can be rounded at no cost that shows. */
static double quantum_ns(double delay, double objective)
{
    return pow(10, floor(log10(fmax(fmin(1e-3 * delay, 2e-4 * objective) * NS_PER_SECOND, 1))));
}

/* Times are rounded up, never delays, so that a retry meant for a corner does not fall short. */
static size_t read_path(const Grid *grid, int64_t *delays_ns)
{
    const Node *nodes = grid->nodes;
    const double objective = nodes[0].value - nodes[0].at.excess;
    size_t count = 0;
    double elapsed_ns = 0;
    for (size_t i = 0; i + 1 < grid->count && count + 1 < LONGEST_OPTIMUM; i = nodes[i].next) {
        const double time = nodes[nodes[i].next].at.time;
        const double quantum = quantum_ns(time - nodes[i].at.time, objective);
        const double time_ns = quantum * ceil(round(time * NS_PER_SECOND) / quantum);
        delays_ns[count] = whole_delay(time_ns - elapsed_ns);
        elapsed_ns += (double)delays_ns[count++];
    }
    return count;
}

static SurvivalPoint point_after(const Survival *survival, const int64_t *delays_ns, size_t count)
{
    double elapsed_ns = 0;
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

/* One repeated delay, less delays that follow the hazard, over what is left after the list. */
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

bool optimum_find(Optimum *optimum, const Objective *objective, Error *error)
{
    const Survival *survival = objective->survival;
    const double price = objective->goal.price;
    *optimum = (Optimum){.policy = fibretry_policy_of(FIBRETRY_LIST),
                         .storage = calloc(LONGEST_OPTIMUM, sizeof *optimum->storage)};
    optimum->policy.delays_ns = optimum->storage;
    Grid grid = {0};
    size_t *envelope =
        make_grid(&grid, survival, price) ? malloc(grid.count * sizeof *envelope) : NULL;
    const bool ok = (optimum->storage && envelope) || fail_memory(error);
    if (ok) {
        solve(&grid, price, envelope);
        const size_t length = read_path(&grid, optimum->storage);
        trim(optimum, length, objective);
        if (length > LONGEST_OPTIMUM * 9 / 10)
            optimum->shortfall = shortfall_of(optimum, survival, price);
    }
    free(envelope);
    free(grid.nodes);
    return ok;
}

void optimum_free(Optimum *optimum)
{
    free(optimum->storage);
    *optimum = (Optimum){0};
}
