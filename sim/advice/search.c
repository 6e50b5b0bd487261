/*
 * The objective has many local minima, since a retry can fall just before or just after a cluster
 * of outages. So a wide grid of round numbers comes first.
 *
 * The best policy under a limit usually just meets it, and there no single change helps: a longer
 * base breaks the limit, and a shorter cap gives up too soon. So line searches are nested. Each
 * base that is tried gets its own best cap, and each number of retries its own best base. A policy
 * scores worse the further it is past a limit, which leads the inner search back to it.
 *
 * For exponential outages of mean 100 s and a price of 2 s, the grid's best fixed interval is 20 s,
 * and the line search ends near 19.36 s.
 */
#include "sim/advice/search.h"

#include "sim/model/walk.h"

#include <math.h>

/* What a line search can move, besides the delays, which have their indexes. */
enum { FACTOR = MOST_LISTED, RETRIES, END };

/* Steps are logarithms of ratios. Right by a limit they get finer, as the slope is steep there. */
static const double FIRST_STEP = 0.5;
static const double LARGEST_STEP = 2;
static const double FINE_STEP = 2e-3;
enum { STEP_DIVISOR = 3, FINER_AT_A_LIMIT = 100, FACTOR_STEPS = 10000 };

static const double LEAST_SWEEP_GAIN = 1e-3; /* as a share of a list's objective */

static bool is_list(const Point *point)
{
    return point->scored.policy.family == FIBRETRY_LIST;
}

/* The longest delay that it would take with no cap. */
static int64_t uncapped_reach(fibretry_policy policy)
{
    policy.cap_ns = FIBRETRY_NEVER;
    return fibretry_delay_window(&policy, MAX(policy.retries, 1)).high_ns;
}

fibretry_policy point_policy(const Point *point)
{
    fibretry_policy policy = point->scored.policy;
    if (is_list(point)) {
        policy.delays_ns = point->delays_ns;
        while (policy.delay_count > 1 &&
               policy.delays_ns[policy.delay_count - 1] == policy.delays_ns[policy.delay_count - 2])
            policy.delay_count--; /* the last one repeats anyway */
        return policy;
    }
    const int64_t usual_cap_ns = fibretry_policy_of(policy.family).cap_ns;
    const int64_t reach_ns = uncapped_reach(policy);
    if (reach_ns <= policy.cap_ns)
        policy.cap_ns = reach_ns <= usual_cap_ns ? usual_cap_ns : FIBRETRY_NEVER;
    return policy;
}

/* A list has a delay for each retry, and they never shrink. */
static void order_list(Point *point)
{
    const size_t count = (size_t)MIN(point->retries, (uint64_t)MOST_LISTED);
    for (size_t i = point->count; i < count; i++) {
        point->delays_ns[i] = point->delays_ns[i - 1];
        point->roundness[i] = point->roundness[i - 1];
    }
    point->count = count;
    const Point unordered = *point;
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && point->delays_ns[place - 1] > unordered.delays_ns[i]; place--) {
            point->delays_ns[place] = point->delays_ns[place - 1];
            point->roundness[place] = point->roundness[place - 1];
        }
        point->delays_ns[place] = unordered.delays_ns[i];
        point->roundness[place] = unordered.roundness[i];
    }
}

void point_score(Point *point, const Objective *objective)
{
    const Space *space = &objective->space;
    fibretry_policy policy = point->scored.policy;
    int64_t *delays_ns = point->delays_ns;
    if (is_list(point)) {
        order_list(point);
        policy.delays_ns = delays_ns;
        policy.delay_count = point->count;
    } else if (point->count > CAP) {
        const double least_ns = (double)delays_ns[BASE] * (space->must_grow ? 2 : 1);
        delays_ns[CAP] = MAX(delays_ns[CAP], round_duration(least_ns, point->roundness[CAP], UP));
    }
    policy.base_ns = delays_ns[BASE];
    policy.cap_ns = point->count > CAP && !is_list(point) ? delays_ns[CAP] : FIBRETRY_NEVER;
    policy.retries = point->retries;
    if (space->target && space->target->adapt) /* it may dictate the cap */
        space->target->adapt(&policy);
    if (goal_has_limits(&objective->goal) && policy.retries > MOST_LISTED)
        policy.retries = MAX(objective_retries_that_fit(objective, &policy), (uint64_t)MOST_LISTED);
    policy.deadline_ns = FIBRETRY_NEVER; /* it gets one only if jitter can take it too far */
    if (space->may_run_out && !objective_permits(objective, &policy))
        policy.deadline_ns = llround(objective->goal.last_start * NS_PER_SECOND);
    point->scored = objective_score(objective, &policy);
    point->scored.policy.delays_ns = NULL; /* a copy of the point must not refer to this one */
    if (policy.base_ns != delays_ns[BASE]) /* the target cannot take that base */
        point->scored.objective = HUGE_VAL;
}

/* Changes one thing by this step, rounded away from where it was. Returns its new value. */
static double move(Point *point, int what, double step, const Objective *objective)
{
    fibretry_policy *policy = &point->scored.policy;
    const Direction direction = step > 0 ? UP : DOWN;
    if (what == FACTOR)
        return policy->factor =
                   round(FACTOR_STEPS * (1 + (policy->factor - 1) * exp(step))) / FACTOR_STEPS;
    if (what == RETRIES) {
        const double wanted = (direction == UP ? ceil : floor)((double)policy->retries * exp(step));
        point->retries =
            (uint64_t)fmin(fmax(wanted, 1), (double)goal_most_retries(&objective->goal));
        return (double)point->retries;
    }
    const size_t index = MIN((size_t)what, point->count - 1);
    int64_t *delay_ns = &point->delays_ns[index];
    if (index == CAP && !is_list(point)) /* a cap has no effect until it is reached */
        *delay_ns = MIN(*delay_ns, uncapped_reach(*policy));
    *delay_ns = MAX(
        round_duration((double)*delay_ns * exp(step), point->roundness[index], direction),
        round_duration(objective->space.min_delay * NS_PER_SECOND, point->roundness[index], UP));
    return (double)*delay_ns;
}

/* A line search on the first of `nest`, in which each trial has its own search on the rest. */
static void descend(Point *best, const Objective *objective, const int *nest, double step,
                    double last_step)
{
    if (*nest == END) {
        point_score(best, objective);
        return;
    }
    descend(best, objective, nest + 1, step, last_step);
    /* Where steps can be made ever finer, the inner searches need only be a little finer. */
    const bool is_continuous = *nest != RETRIES && best->roundness[BASE] == PRECISE;
    double refused[2] = {0}; /* the last that failed on each side; small steps round to it again */
    Point unmoved = *best;
    double present = move(&unmoved, *nest, 0, objective);
    double stop = last_step;
    for (int side = 0, failures = 0; step >= stop;) {
        Point trial = *best;
        const double value = move(&trial, *nest, side ? step : -step, objective);
        const double precision = is_continuous ? step / (STEP_DIVISOR * STEP_DIVISOR) : last_step;
        if (value != present && value != refused[side])
            descend(&trial, objective, nest + 1, step, fmin(fmax(precision, last_step), step));
        if (trial.scored.objective < best->scored.objective * (1 - ROUNDING_ERROR)) {
            *best = trial;
            step = fmin(2 * step, LARGEST_STEP);
            refused[!side] = present;
            present = value;
            refused[side] = failures = 0;
            continue;
        }
        if (trial.scored.objective >= MISSED_GOAL && best->scored.objective < MISSED_GOAL)
            stop = last_step / FINER_AT_A_LIMIT;
        refused[side] = value;
        side = !side;
        step /= ++failures % 2 == 0 ? STEP_DIVISOR : 1;
    }
}

static void refine(Point *point, const Objective *objective, bool with_retries, double step,
                   double last_step)
{
    with_retries &= goal_has_limits(&objective->goal);
    if (!is_list(point)) {
        const int with_factor[] = {RETRIES, FACTOR, BASE, CAP, END};
        const int plain[] = {RETRIES, BASE, point->count > CAP ? CAP : END, END};
        const int *nest = point->tunes_factor ? with_factor : plain;
        descend(point, objective, with_retries ? nest : nest + 1, step, last_step);
        return;
    }
    /* Each delay in turn, with the longest making up for it. */
    point_score(point, objective);
    for (double before = HUGE_VAL; point->scored.objective < before * (1 - LEAST_SWEEP_GAIN);) {
        before = point->scored.objective;
        for (int i = 0; i < (int)point->count; i++)
            descend(point, objective, (int[]){i, MOST_LISTED - 1, END}, step, last_step);
        if (with_retries)
            descend(point, objective, (int[]){RETRIES, MOST_LISTED - 1, END}, step, last_step);
    }
}

void point_refit(Point *point, const Objective *objective, double step, double last_step)
{
    refine(point, objective, false, step, last_step);
}

static Objective roughened(Objective objective)
{
    objective.is_rough = true;
    return objective;
}

/* Jitter that was left at its mean moves the best policy only a little. */
static void add_jitter(Point *point, const Objective *objective)
{
    if (policy_is_random(&point->scored.policy))
        point_refit(point, objective, STEP_DIVISOR * COARSE_STEP, COARSE_STEP);
}

void point_improve(Point *point, const Objective *objective)
{
    const Objective rough = roughened(*objective);
    refine(point, &rough, true, FIRST_STEP, COARSE_STEP);
    add_jitter(point, objective);
}

/* From far below the textbook interval to past the outages, and between their sharp ends. */
static GArray *grid_durations(const Objective *objective, Roundness roundness)
{
    static const double BEYOND_TEXTBOOK = 1000;
    static const double OUTLASTING_SHARE = 1e-3;
    static const double LEAST_RATIO = 1.9;
    const Survival *survival = objective->survival;
    const double mean = survival->points[0].excess;
    const double textbook = sqrt(2 * objective->goal.price * mean);
    const double low = fmax(fmin(textbook, mean) / BEYOND_TEXTBOOK, objective->space.min_delay);
    const double high = goal_has_limits(&objective->goal)
                            ? objective->goal.last_start
                            : fmin(fmax(survival_time_of(survival, OUTLASTING_SHARE), textbook),
                                   BEYOND_TEXTBOOK * textbook);
    GArray *durations = g_array_new(false, false, sizeof(int64_t));
    int64_t ns = round_duration(low * NS_PER_SECOND, roundness, UP);
    do {
        g_array_append_val(durations, ns);
        ns = round_duration(LEAST_RATIO * (double)ns, VERY_ROUND, UP);
    } while ((double)ns < fmin(4 * fmax(high, low) * NS_PER_SECOND, LONGEST_NS));
    for (size_t i = 0; i < survival->corner_count; i++) {
        const double gap = survival->corners[i] - (i > 0 ? survival->corners[i - 1] : 0);
        ns = round_duration(gap * NS_PER_SECOND, roundness, UP);
        g_array_append_val(durations, ns);
    }
    return durations;
}

void search_offer(Search *search, Point point)
{
    const Objective rough = roughened(*search->objective);
    point_score(&point, &rough);
    for (Point *start = search->starts; start < search->starts + MOST_STARTS; start++) {
        if (point.scored.objective == start->scored.objective) /* most likely the same policy */
            return;
        if (point.scored.objective < start->scored.objective) {
            const Point displaced = *start;
            *start = point;
            point = displaced;
        }
    }
}

/* With as many retries as fit in the limits, and with 1, 2, 4... */
static void offer_counts(Search *search, Point point)
{
    const Objective *objective = search->objective;
    if (goal_has_limits(&objective->goal)) {
        fibretry_policy policy = point.scored.policy;
        policy.base_ns = point.delays_ns[BASE];
        policy.cap_ns = point.count > CAP ? point.delays_ns[CAP] : FIBRETRY_NEVER;
        const uint64_t fitting = objective_retries_that_fit(objective, &policy);
        for (point.retries = 1; point.retries < MIN(fitting, (uint64_t)MOST_LISTED);
             point.retries *= 2)
            search_offer(search, point);
        point.retries =
            fitting > MOST_LISTED ? goal_most_retries(&objective->goal) : MAX(fitting, 1);
    }
    search_offer(search, point);
}

Search search_start(const Objective *objective, fibretry_family family, double factor,
                    Roundness roundness)
{
    static const double FACTORS[] = {1.02, 1.3, 3, 30, 1000};
    const Target *target = objective->space.target;
    Point point = {.scored = {space_policy(&objective->space, family, 0), .objective = HUGE_VAL},
                   .delays_ns = {FIBRETRY_SECOND, FIBRETRY_SECOND},
                   .roundness = {roundness, roundness},
                   .retries = FIBRETRY_UNLIMITED,
                   .tunes_factor = family == FIBRETRY_EXPONENTIAL && factor == 0};
    const bool shuns_cap =
        target && target->cap_rule == CAP_CUTS_JITTER && policy_is_random(&point.scored.policy);
    const bool grows =
        family != FIBRETRY_FIXED || point.scored.policy.jitter == FIBRETRY_JITTER_DECORRELATED;
    point.count = grows && !shuns_cap ? 2 : 1;
    Search search = {objective, {point, point, point}};

    g_autoptr(GArray) grid = grid_durations(objective, roundness);
    for (size_t f = 0; f < (point.tunes_factor ? COUNT_OF(FACTORS) : 1); f++) {
        if (family == FIBRETRY_EXPONENTIAL)
            point.scored.policy.factor = point.tunes_factor ? FACTORS[f] : factor;
        for (size_t base = 0; base < grid->len; base++) {
            for (size_t cap = base; cap < (point.count > CAP ? grid->len : base + 1); cap++) {
                point.delays_ns[BASE] = g_array_index(grid, int64_t, base);
                point.delays_ns[CAP] =
                    MAX(g_array_index(grid, int64_t, cap), point.delays_ns[BASE]);
                offer_counts(&search, point);
            }
        }
    }
    return search;
}

Point search_finish(const Search *search)
{
    const Objective rough = roughened(*search->objective);
    Point best = search->starts[0];
    for (size_t i = 0; i < MOST_STARTS && isfinite(search->starts[i].scored.objective); i++) {
        Point point = search->starts[i];
        refine(&point, &rough, true, FIRST_STEP, COARSE_STEP);
        best = point.scored.objective < best.scored.objective ? point : best;
    }
    if (isinf(best.scored.objective))
        return best;
    refine(&best, &rough, false, COARSE_STEP, FINE_STEP);
    add_jitter(&best, search->objective);
    return best;
}
