/*
 * The simplex is Nelder and Mead's (1965), which knows nothing of constraints and stalls where it
 * meets one. The best policy under a limit usually just meets it, so every point is first made to.
 *
 * Under a limit on time, a point gives the time of the last retry, and the base is fitted to that:
 * four Fibonacci retries that end at 70 s have a base of 10 s. Under a limit on a mean or on the
 * load, base and cap are scaled together until the policy just meets it.
 */
#include "sim/advice/search.h"

#include "sim/advice/load.h"
#include "sim/model/walk.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

/* Shares of a delay: the error of exp(log(delay)), of a division, and the room left below a load.
 */
static const double EXP_ERROR = 1e-14;
static const double DIVISION_ERROR = 1e-15;
static const double LOAD_MARGIN = 1e-4;

static const double LARGEST_LOG = 20; /* of cap ÷ base, and of the factor */

/* When a simplex stops: after so many steps, or once it is this small, in logarithms. */
typedef struct {
    int most_steps;
    double size;
} Stop;

static const Stop ROUGH_STOP = {150, 1e-4};
static const Stop JITTERED_STOP = {50, 3e-3}; /* paths of jitter are slow, and few */

Search search_of(const Objective *objective, fibretry_family family)
{
    const Space *space = &objective->space;
    Search search = {
        .objective = *objective, .family = family, .dimensions = family == FIBRETRY_FIXED ? 1 : 2};
    search.objective.is_rough = true;
    if (family == FIBRETRY_EXPONENTIAL && space->factor == 0 &&
        space->jitter != FIBRETRY_JITTER_DECORRELATED)
        search.dimensions = COORDINATES;
    for (size_t i = 0; i < STARTS; i++)
        search.best[i].candidate.objective = HUGE_VAL;
    return search;
}

/* Rounded up, so that a retry meant for the end of an outage is not too early. */
static int64_t delay_ns(double log_seconds)
{
    return llround(
        ceil(fmin(fmax(exp(log_seconds) * NS_PER_SECOND * (1 - EXP_ERROR), 1), LONGEST_NS)));
}

static void set_scale(const Search *search, fibretry_policy *policy, int64_t base_ns, double cap_ns)
{
    const Space *space = &search->objective.space;
    const int64_t least_ns = llround(space->min_delay * NS_PER_SECOND);
    const int64_t unit_ns =
        space->target && space->target->unit_ns > 0 ? space->target->unit_ns : 1;
    base_ns -= base_ns % unit_ns;
    policy->base_ns = base_ns > least_ns ? base_ns : least_ns;
    const double least_cap_ns = (double)policy->base_ns * (space->backs_off ? LEAST_CAP_RATIO : 1);
    if (search->dimensions > CAP)
        policy->cap_ns = llround(fmin(fmax(cap_ns, least_cap_ns), LONGEST_NS)) / unit_ns * unit_ns;
    if (space->target && space->target->cap_rule == CAP_CUTS_JITTER &&
        space->jitter != FIBRETRY_JITTER_NONE)
        policy->cap_ns = FIBRETRY_NEVER;
    if (space->target && space->target->adapt)
        space->target->adapt(policy);
}

/* Scales base and cap so that the last retry comes, at its latest, at the point's time. */
static void fit_to_span(const Search *search, fibretry_policy *policy, const double at[COORDINATES])
{
    const Objective *objective = &search->objective;
    const double ratio = exp(fmin(fmax(at[CAP], 0), LARGEST_LOG));
    policy->retries = search->retries;
    set_scale(search, policy, FIBRETRY_SECOND, ratio * NS_PER_SECOND);
    Walk walk = walk_start(policy, DELAYS_LONGEST, 0);
    while (walk.retry < policy->retries)
        walk_leap(&walk, 1);
    const double attempts = (double)(policy->retries - 1) * objective->survival->calls.attempt_time;
    const double span_ns =
        round((fmin(exp(at[BASE]), objective->goal.last_start) - attempts) * NS_PER_SECOND);
    int64_t base_ns = (int64_t)fmin(
        fmax(span_ns * ((double)policy->base_ns / walk.at_ns) * (1 + DIVISION_ERROR), 2),
        LONGEST_NS);
    set_scale(search, policy, base_ns, floor(ratio * (double)base_ns));
    if (!objective_permits(objective, policy)) { /* by the rounding of its delays */
        base_ns -= 1 + (int64_t)(ROUNDING_ERROR * (double)base_ns);
        set_scale(search, policy, base_ns, floor(ratio * (double)base_ns));
    }
}

/* Load falls about in proportion as base and cap grow. */
static void fit_to_load(const Search *search, fibretry_policy *policy)
{
    const double most = search->objective.space.max_rate;
    for (int step = 0; most > 0 && step < 3; step++) {
        const double excess =
            load_peak_rate(policy, search->objective.survival->calls.attempt_time) / most;
        if (excess <= 1 + ROUNDING_ERROR)
            return;
        const double scale = excess * (1 + LOAD_MARGIN);
        set_scale(search, policy, llround(fmin(scale * (double)policy->base_ns, LONGEST_NS)),
                  scale * (double)policy->cap_ns);
    }
}

static fibretry_policy policy_at(const Search *search, const double at[COORDINATES])
{
    const Space *space = &search->objective.space;
    fibretry_policy policy = fibretry_policy_of(search->family);
    policy.jitter = space->jitter;
    policy.jitter_percent = space->jitter_percent;
    if (space->target)
        target_adapt_jitter(space->target, &policy);
    if (search->dimensions > FACTOR)
        policy.factor =
            fmax(1 + exp(fmin(at[FACTOR], LARGEST_LOG)), space->backs_off ? LEAST_FACTOR : 1);
    else if (search->family == FIBRETRY_EXPONENTIAL && space->factor > 0)
        policy.factor = space->factor;
    if (search->retries > 0) {
        fit_to_span(search, &policy, at);
    } else {
        set_scale(search, &policy, delay_ns(at[BASE]), (double)delay_ns(at[CAP]));
        fit_to_load(search, &policy);
        objective_impose(&search->objective, &policy);
    }
    return policy;
}

Candidate search_probe(Search *search, const double at[COORDINATES])
{
    const fibretry_policy policy = policy_at(search, at);
    const Probe found = {{at[BASE], at[CAP], at[FACTOR]},
                         search->retries,
                         objective_score(&search->objective, &policy)};

    /* Points that tie are most likely one policy, so only the first is kept as a start. */
    const double objective = found.candidate.objective;
    size_t place = 0;
    while (place < STARTS && objective > search->best[place].candidate.objective)
        place++;
    if (place < STARTS && objective < search->best[place].candidate.objective) {
        for (size_t i = STARTS - 1; i > place; i--)
            search->best[i] = search->best[i - 1];
        search->best[place] = found;
    }
    return found.candidate;
}

/* By the secant method. Lag grows about as the scale does, and retries shrink as it does. */
static double probe_at_limit(Search *search, double at[COORDINATES])
{
    enum { MOST_STEPS = 5 };
    static const double MARGIN = 2e-5;
    const Goal *goal = &search->objective.goal;
    double slope = goal->kind == GOAL_LAG ? 1 : -1;
    double best = HUGE_VAL;
    double miss = 0;
    double shift = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        const Candidate candidate = search_probe(search, at);
        best = fmin(best, candidate.objective);
        const double before = miss;
        miss = log(goal_mean(goal, &candidate.means) / goal->limit) + MARGIN;
        if (!isfinite(miss) || fabs(miss) < MARGIN)
            break;
        if (step > 0 && (miss - before) / shift * slope > 0)
            slope = (miss - before) / shift;
        shift = fmax(fmin(-miss / slope, 1), -1);
        at[BASE] += shift;
        at[CAP] += shift;
    }
    return best;
}

static double probe_vector(const gsl_vector *vector, void *context)
{
    Search *search = context;
    double at[COORDINATES] = {0};
    for (size_t i = 0; i < vector->size; i++)
        at[i] = gsl_vector_get(vector, i);
    const double value = search->objective.goal.kind == GOAL_PRICE
                             ? search_probe(search, at).objective
                             : probe_at_limit(search, at);
    return fmin(value, MISSED_GOAL * MISSED_GOAL); /* GSL stops at an infinity */
}

static void descend(Search *search, Probe start)
{
    const Stop stop = search->objective.is_rough ? ROUGH_STOP : JITTERED_STOP;
    search->retries = start.retries;
    double steps[COORDINATES] = {0.1, 0.3, 0.3};
    const gsl_vector_view from = gsl_vector_view_array(start.at, search->dimensions);
    const gsl_vector_view step = gsl_vector_view_array(steps, search->dimensions);
    gsl_multimin_function function = {probe_vector, search->dimensions, search};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex, search->dimensions);
    if (!simplex) /* GSL has no memory, so the grid's best stands */
        return;
    int status = gsl_multimin_fminimizer_set(simplex, &function, &from.vector, &step.vector);
    for (int i = 0;
         !status && i < stop.most_steps && gsl_multimin_fminimizer_size(simplex) > stop.size; i++)
        status = gsl_multimin_fminimizer_iterate(simplex);
    gsl_multimin_fminimizer_free(simplex);
}

void search_scan(Search *search, const Range ranges[COORDINATES])
{
    size_t step[COORDINATES + 1] = {0}; /* an odometer */
    while (step[search->dimensions] == 0) {
        double at[COORDINATES] = {0};
        for (size_t d = 0; d < search->dimensions; d++) {
            const double share = (double)step[d] / (double)(ranges[d].points - 1);
            at[d] = log(ranges[d].low) + share * log(ranges[d].high / ranges[d].low);
        }
        search_probe(search, at);
        size_t turning = 0;
        while (turning < search->dimensions && step[turning] + 1 == ranges[turning].points)
            step[turning++] = 0;
        step[turning]++;
    }
}

/* Tries one retry more or fewer from the best point, for as long as that helps. */
static void vary_retries(Search *search)
{
    const uint64_t most = search->objective.goal.max_retries;
    for (uint64_t tried = 0; search->best[0].retries > 0 && search->best[0].retries != tried;) {
        const Probe centre = search->best[0];
        for (int side = -1; side <= 1; side += 2) {
            Probe start = centre;
            start.retries = side < 0 ? centre.retries - 1 : centre.retries + 1;
            if (start.retries > 0 && start.retries != tried &&
                (most == 0 || start.retries <= most) && start.retries <= MOST_SET_RETRIES)
                descend(search, start);
        }
        tried = centre.retries;
    }
}

static void descend_from(Search *search, const Search *starts, size_t count)
{
    for (size_t i = 0; i < count && isfinite(starts->best[i].candidate.objective); i++)
        descend(search, starts->best[i]);
}

Candidate search_refine(Search *search, bool quick)
{
    const Search scanned = *search;
    descend_from(search, &scanned, quick ? 1 : STARTS);
    vary_retries(search);
    const Search refined = *search;
    if (search->objective.space.jitter != FIBRETRY_JITTER_NONE) {
        *search = search_of(&refined.objective, refined.family);
        search->objective.is_rough = false;
    }
    descend_from(search, &refined, 1); /* a restart, in case the simplex had collapsed */
    return search->best[0].candidate;
}
