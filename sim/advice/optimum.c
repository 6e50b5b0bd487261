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
 * Under limits a node may also give up. A limit of R retries is met by a Lagrange multiplier: a
 * toll on each retry in the list, raised until the best list has R. Failures at random break the
 * argument, so there the result is only a start for polish().
 */
#include "sim/advice/optimum.h"

#include "sim/model/walk.h"

#include <math.h>

/* Nodes. A grid that is solved many times is coarse. */
enum { GRID_BUDGET = 250000, COARSE_GRID_BUDGET = 20000, MOST_NODES_A_DELAY = 1000 };

/* How much of the objective a shorter list may give away. */
static const double TRIM_TOLERANCE = 5e-5;

/* A retry's time is rounded by at most these shares of its delay, and of the objective. */
static const double DELAY_PRECISION = 1e-3;
static const double OBJECTIVE_PRECISION = 2e-4;

typedef struct {
    SurvivalPoint at;
    double value;
    size_t next;    /* the node of the best next retry; 0 for none */
    size_t retries; /* that follow from here */
} Node;

typedef struct {
    Node *nodes;
    size_t count;
    double toll; /* on each retry, whatever share of the calls makes it */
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

static Grid make_grid(const Objective *objective, double budget)
{
    const Survival *survival = objective->survival;
    const double price = objective->goal.price;
    const double longest = goal_has_limits(&objective->goal) ? HUGE_VAL : LONGEST_OPTIMUM;
    double retries = 0;
    size_t pieces = 0; /* of the survival table that the grid covers */
    while (pieces + 1 < survival->count && retries < longest)
        retries += retries_in(&survival->points[pieces++], price);
    const double fineness = fmin(budget / fmin(retries, longest), MOST_NODES_A_DELAY);
    const size_t most = (size_t)(fineness * fmin(retries, longest)) + pieces + 2;

    Grid grid = {.nodes = g_new0(Node, most), .count = 1};
    grid.nodes[0].at = survival->points[0];
    for (size_t piece = 0; piece < pieces; piece++) {
        const SurvivalPoint *from = &survival->points[piece];
        const double parts = floor(fineness * retries_in(from, price)) + 1;
        size_t cursor = piece;
        for (size_t part = 1; (double)part <= parts && grid.count < most; part++) {
            const double back = (from[1].time - from->time) * (1 - (double)part / parts);
            grid.nodes[grid.count++].at = survival_at(survival, from[1].time - back, &cursor);
        }
    }
    return grid;
}

/* The best delay to repeat from here on, if the density is smooth. */
static double steady_delay(SurvivalPoint from, double price)
{
    return from.share > 0 ? sqrt(2 * price * from.excess / from.share) : 0;
}

/* In seconds. Where attempts fail at random, a delay below this saves nothing that counts. */
static double shortest_delay(const Goal *goal)
{
    static const double SHARE = 1e-3; /* of the price of a retry, or of a second */
    return SHARE * fmin(goal->price, 1);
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

/* Returns the number of retries in the best list. */
static size_t solve(Grid *grid, const Objective *objective, double toll)
{
    const Goal *goal = &objective->goal;
    const Calls *calls = &objective->survival->calls;
    const double end_time = grid->nodes[grid->count - 1].at.time;
    const double least_delay = calls->failure_rate > 0 ? fmin(shortest_delay(goal), end_time) : 0;
    Node *nodes = grid->nodes;
    g_autofree size_t *envelope = g_new(size_t, grid->count);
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
            next ? share * (next->at.time - nodes[i].at.time + goal->price) + toll + next->value
                 : HUGE_VAL;
        const double stopping =
            !next || (i > 0 && goal_has_limits(goal)) ? final_value(nodes[i].at, goal) : HUGE_VAL;
        const bool goes_on = next && going_on < stopping;
        nodes[i].next = goes_on ? envelope[first] : 0;
        nodes[i].retries = goes_on ? next->retries + 1 : 0;
        nodes[i].value = fmin(going_on, stopping);
    }
    grid->toll = toll;
    return nodes[0].retries;
}

/* Bisects on the toll, up to one that no second retry could earn back. */
static void solve_within_limit(Grid *grid, const Objective *objective)
{
    static const double LEAST_TOLL = 1e-18; /* as a share of that */
    const Goal *goal = &objective->goal;
    double high = goal->give_up_price + goal->last_start + goal->price;
    for (double low = LEAST_TOLL * high; high > low * (1 + TIE);) {
        const double toll = sqrt(low * high);
        const size_t retries = solve(grid, objective, toll);
        if (retries == goal->max_retries)
            return;
        *(retries > goal->max_retries ? &low : &high) = toll;
    }
    solve(grid, objective, high);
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
    const double value = nodes[0].value - grid->toll * (double)nodes[0].retries -
                         nodes[0].at.excess - goal->give_up_price * objective_unsaved(objective);
    const double latest_ns =
        goal_has_limits(goal) ? round(goal->last_start * NS_PER_SECOND) : HUGE_VAL;
    const double attempt_ns = round(objective->survival->calls.attempt_time * NS_PER_SECOND);
    size_t count = 0;
    double failed_ns = 0;
    for (size_t i = 0; nodes[i].next > 0 && count + 1 < LONGEST_OPTIMUM; i = nodes[i].next) {
        const size_t next = nodes[i].next;
        const double quantum = quantum_ns(nodes[next].at.time - nodes[i].at.time, value);
        const double time_ns = quantum * ceil(round(nodes[next].at.time * NS_PER_SECOND) / quantum);
        delays_ns[count] = whole_delay(fmin(time_ns, latest_ns) - failed_ns);
        failed_ns += (double)delays_ns[count++] + attempt_ns;
    }
    return count;
}

/* Fills `delays_ns`, and returns their number. */
static size_t find_delays(const Objective *objective, int64_t *delays_ns)
{
    Grid grid = make_grid(objective, objective->is_rough ? COARSE_GRID_BUDGET : GRID_BUDGET);
    if (solve(&grid, objective, 0) > goal_most_retries(&objective->goal)) {
        g_free(grid.nodes);
        grid = make_grid(objective, COARSE_GRID_BUDGET);
        solve_within_limit(&grid, objective);
    }
    const size_t count = read_path(&grid, objective, delays_ns);
    g_free(grid.nodes);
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
    if (with_own <= with_steady)
        *last = own;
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

/*
 * Changes delay k by a factor, to three digits, and takes the change out of delay `other`. Keeps
 * that if it lowers `*value`, the list's objective.
 */
static bool try_move(Optimum *optimum, const Objective *objective, size_t k, double step,
                     size_t other, double *value)
{
    int64_t *delays_ns = optimum->storage;
    const double shortest_ns = ceil(shortest_delay(&objective->goal) * NS_PER_SECOND);
    const double wanted_ns = fmin(fmax((double)delays_ns[k] * exp(step), shortest_ns), LONGEST_NS);
    const double unit_ns = pow(10, fmax(floor(log10(wanted_ns)) - 2, 0));
    const int64_t change_ns = llround(unit_ns * round(wanted_ns / unit_ns)) - delays_ns[k];
    if (change_ns == 0 || (other != k && change_ns >= delays_ns[other]))
        return false;
    delays_ns[k] += change_ns;
    delays_ns[other] -= other != k ? change_ns : 0;
    const double moved = objective_of(optimum, optimum->policy.delay_count, objective);
    if (moved < *value * (1 - TIE)) {
        *value = moved;
        return true;
    }
    delays_ns[k] -= change_ns;
    delays_ns[other] += other != k ? change_ns : 0;
    return false;
}

/*
 * A pattern search (Hooke and Jeeves, 1961). A move lengthens or shortens one delay, and either
 * shifts all later retries or holds them in place. Steps shrink once no move helps. Blips matter
 * only to the first retries, so only those are moved.
 */
static void polish(Optimum *optimum, const Objective *objective)
{
    enum { MOST_MOVED = 24, MOST_SWEEPS = 60 };
    static const double LAST_STEP = 0.004; /* steps are logarithms of ratios */
    const size_t last = optimum->policy.delay_count - 1;
    double value = objective_of(optimum, last + 1, objective);
    double step = 1;
    for (int sweep = 0; sweep < MOST_SWEEPS && step > LAST_STEP; sweep++) {
        bool has_moved = false;
        for (size_t k = 0; k <= last && k < MOST_MOVED; k++) {
            const size_t others[] = {k, k + 1, last};
            for (size_t i = 0; i < (k < last ? COUNT_OF(others) : 1); i++)
                while (try_move(optimum, objective, k, step, others[i], &value) ||
                       try_move(optimum, objective, k, -step, others[i], &value))
                    has_moved = true;
        }
        step /= has_moved ? 1 : 3;
    }
}

static Optimum empty_list(void)
{
    Optimum list = {.policy = fibretry_policy_of(FIBRETRY_LIST),
                    .storage = g_new0(int64_t, LONGEST_OPTIMUM)};
    list.policy.delays_ns = list.storage;
    return list;
}

/* Makes a policy of the first `length` delays in its storage. */
static void complete(Optimum *list, size_t length, const Objective *objective)
{
    fibretry_policy *policy = &list->policy;
    if (goal_has_limits(&objective->goal)) {
        policy->delay_count = length;
        policy->base_ns = list->storage[0];
        policy->retries = length + 1 < LONGEST_OPTIMUM ? length : FIBRETRY_UNLIMITED;
        policy->retries = objective_retries_that_fit(objective, policy);
    } else {
        trim(list, length, objective);
    }
    if (objective->survival->calls.failure_rate > 0)
        polish(list, objective);
    policy->base_ns = list->storage[0];
}

Optimum optimum_find(const Objective *given)
{
    const Objective objective = objective_priced(given);
    const Goal *goal = &objective.goal;
    Optimum optimum = empty_list();
    const size_t length = find_delays(&objective, optimum.storage);
    g_assert(length > 0); /* the first node may not give up */
    complete(&optimum, length, &objective);
    if (!goal_has_limits(goal) && length > LONGEST_OPTIMUM * 9 / 10)
        optimum.shortfall = shortfall_of(&optimum, objective.survival, goal->price);
    return optimum;
}

void optimum_challenge(Optimum *optimum, const fibretry_policy *rival, const Objective *given)
{
    const Objective objective = objective_priced(given);
    const uint64_t most =
        MIN(goal_has_limits(&objective.goal) ? UINT64_MAX : fibretry_steady_retry(rival),
            LONGEST_OPTIMUM - 1U);
    Optimum list = empty_list();
    Walk walk = walk_start(rival, DELAYS_MEAN, objective.survival->calls.attempt_time);
    while (walk.retry < most && walk_next(&walk) == FIBRETRY_RETRY)
        list.storage[walk.retry - 1] = whole_delay(walk.delay_ns);
    complete(&list, MAX(walk.retry, 1), &objective);
    const bool is_better = objective_score(&objective, &list.policy).objective <
                           objective_score(&objective, &optimum->policy).objective;
    g_free(is_better ? optimum->storage : list.storage);
    if (is_better)
        *optimum = list;
}

Candidate optimum_score(const Objective *objective)
{
    const Optimum optimum = optimum_find(objective);
    Candidate best = objective_score(objective, &optimum.policy);
    best.objective -= objective->goal.kind == GOAL_PRICE ? optimum.shortfall : 0;
    best.policy.delays_ns = NULL;
    g_free(optimum.storage);
    return best;
}
