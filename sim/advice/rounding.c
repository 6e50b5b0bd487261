#include "sim/advice/rounding.h"

#include "sim/advice/search.h"
#include "sim/model/walk.h"

#include <math.h>

/* Roundness 0 is a number from a clock's face; roundness n has n + 1 significant digits. */
enum { FINEST = 9, NEIGHBOURS = 4 };

/* By what factor each may raise the objective. With the table's error, the last stays within 0.5%.
 */
static const double TIDY_LOSS = 1.00001;
static const double TIDY_LOSS_AT_A_LIMIT = 1.0001; /* or with jitter */
static const double USUAL_CAP_LOSS = 1.0001;
static const double PLAIN_LOSS = 1.00495;

/* Most of an objective may be unavoidable. Then this bounds the loss, as a share of the rest. */
static const double PLAIN_LOSS_OF_THE_REST = 1.02;

typedef struct {
    const Objective *objective;
    double worst; /* objective that is acceptable */
} Terms;

static void offer(double nearest[NEIGHBOURS], double wanted, double value)
{
    if (value <= wanted && value > nearest[1]) {
        nearest[0] = nearest[1];
        nearest[1] = value;
    } else if (value > wanted && value < nearest[2]) {
        nearest[3] = nearest[2];
        nearest[2] = value;
    } else if (value > nearest[2] && value < nearest[3]) {
        nearest[3] = value;
    }
}

static void clock_neighbours(double seconds, double nearest[NEIGHBOURS])
{
    static const double faces[] = {1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 45};
    static const double units[] = {1e-9, 5e-8, 1e-6, 5e-5, 1e-3, 1e-2, 1e-1, 1, 60, 3600, 86400};
    nearest[0] = nearest[1] = 0;
    nearest[2] = nearest[3] = HUGE_VAL;
    for (size_t u = 0; u < COUNT_OF(units); u++)
        for (size_t f = 0; f < COUNT_OF(faces); f++)
            if (units[u] >= 1 || units[u] * faces[f] < 1)
                offer(nearest, seconds, units[u] * faces[f]);
}

static void digit_neighbours(double value, double step, double nearest[NEIGHBOURS])
{
    for (int i = 0; i < NEIGHBOURS; i++)
        nearest[i] = (floor(value / step) + i - 1) * step;
}

/* Two below, or equal, and two above. */
static void duration_neighbours(int64_t ns, int roundness, int64_t neighbours[NEIGHBOURS])
{
    const double seconds = (double)ns / NS_PER_SECOND;
    const double unit = roundness == 1 && seconds >= 600 ? 60 : 1;
    double nearest[NEIGHBOURS];
    if (roundness == 0)
        clock_neighbours(seconds, nearest);
    else
        digit_neighbours(seconds, unit * pow(10, floor(log10(seconds / unit)) - roundness),
                         nearest);
    for (int i = 0; i < NEIGHBOURS; i++)
        neighbours[i] = llround(fmin(fmax(nearest[i] * NS_PER_SECOND, 1), LONGEST_NS));
}

/* A fixed interval in disguise, which stays one. */
static bool never_grows(const fibretry_policy *policy)
{
    return policy->cap_ns == policy->base_ns;
}

static double span_of(const Terms *terms, const fibretry_policy *policy)
{
    return walk_latest_retry(policy, terms->objective->survival->calls.attempt_time);
}

/* The base at which its last retry comes by `span`, now that its factor and cap have been rounded.
 */
static int64_t base_for_span(const Terms *terms, fibretry_policy policy, double span)
{
    double low = 1;
    for (double high = fmin((double)policy.cap_ns, span * NS_PER_SECOND) + 1;
         high > low * (1 + 1e-9) + 1;) {
        policy.base_ns = llround(fmin(fmax(sqrt(low * high), low + 1), LONGEST_NS));
        *(span_of(terms, &policy) <= span ? &low : &high) = (double)policy.base_ns;
    }
    return llround(low);
}

static Candidate best_base(fibretry_policy policy, const fibretry_policy *exact, int roundness,
                           const Terms *terms)
{
    const bool has_span = !never_grows(exact) && exact->retries <= MOST_SET_RETRIES &&
                          exact->deadline_ns == FIBRETRY_NEVER;
    int64_t bases[NEIGHBOURS];
    duration_neighbours(has_span ? base_for_span(terms, policy, span_of(terms, exact))
                                 : exact->base_ns,
                        roundness, bases);
    const int64_t cap_ns = never_grows(exact) ? 0 : policy.cap_ns;
    Candidate best = {.objective = HUGE_VAL};
    for (size_t i = 0; i < NEIGHBOURS; i++) {
        policy.base_ns = bases[i];
        policy.cap_ns = cap_ns > policy.base_ns ? cap_ns : policy.base_ns;
        const Candidate candidate = objective_score(terms->objective, &policy);
        best = candidate.objective < best.objective ? candidate : best;
    }
    return best;
}

static Candidate best_neighbour(const fibretry_policy *exact, int roundness, const Terms *terms)
{
    int64_t caps[NEIGHBOURS];
    duration_neighbours(exact->cap_ns, roundness, caps);
    const int cap_choices = exact->cap_ns == FIBRETRY_NEVER || never_grows(exact) ? 1 : NEIGHBOURS;
    const int factor_choices =
        search_of(terms->objective, exact->family).dimensions > FACTOR && !never_grows(exact)
            ? NEIGHBOURS
            : 1;
    const double factor_digits = roundness + 1 - floor(log10(exact->factor));
    const double per_unit = pow(10, fmax(factor_digits, 0));
    const double units = pow(10, fmax(-factor_digits, 0));

    Candidate best = {.objective = HUGE_VAL};
    for (int i = 0; i < cap_choices * factor_choices; i++) {
        fibretry_policy policy = *exact;
        const int factor_step = i / cap_choices - 1;
        if (never_grows(exact))
            policy.factor = fibretry_policy_of(exact->family).factor;
        if (cap_choices > 1)
            policy.cap_ns = caps[i % NEIGHBOURS];
        if (factor_choices > 1)
            policy.factor =
                fmax((floor(exact->factor * per_unit / units) + factor_step) * units / per_unit, 1);
        const Candidate candidate = best_base(policy, exact, roundness, terms);
        best = candidate.objective < best.objective ? candidate : best;
    }
    return best;
}

/* The candidate with this cap, if that is as good. */
static Candidate with_cap(const Candidate *candidate, int64_t cap_ns, const Terms *terms)
{
    if (never_grows(&candidate->policy))
        return *candidate;
    fibretry_policy policy = candidate->policy;
    policy.cap_ns = cap_ns > policy.base_ns ? cap_ns : policy.base_ns;
    const Candidate plainer = objective_score(terms->objective, &policy);
    return plainer.objective <= fmin(candidate->objective * USUAL_CAP_LOSS, terms->worst)
               ? plainer
               : *candidate;
}

/* A cap that is never reached can be any number, so the search leaves it at an odd one. */
static Candidate roundest(const Candidate *tuned, int coarsest, const Terms *terms)
{
    const Survival *survival = terms->objective->survival;
    const bool may_be_unreached =
        goal_has_limits(&terms->objective->goal) ||
        (double)tuned->policy.cap_ns > survival->points[survival->count - 1].time * NS_PER_SECOND;
    const Candidate exact = may_be_unreached ? with_cap(tuned, FIBRETRY_NEVER, terms) : *tuned;
    Candidate plain = exact;
    for (int roundness = coarsest; roundness <= FINEST; roundness++) {
        const Candidate candidate = best_neighbour(&exact.policy, roundness, terms);
        if (candidate.objective <= terms->worst) {
            plain = candidate;
            break;
        }
    }
    if (plain.policy.deadline_ns !=
        FIBRETRY_NEVER) { /* a count says more, and may be enough alone */
        const double retries = walk_most_retries(&plain.policy, survival->calls.attempt_time);
        plain.policy.retries =
            retries <= MOST_SET_RETRIES ? (uint64_t)retries : plain.policy.retries;
        objective_impose(terms->objective, &plain.policy);
    }
    return with_cap(&plain, fibretry_policy_of(plain.policy.family).cap_ns, terms);
}

Candidate rounding_tidy(const Candidate *tuned, const Objective *objective)
{
    const bool is_smooth = objective->goal.kind == GOAL_PRICE &&
                           !goal_has_limits(&objective->goal) && !policy_is_random(&tuned->policy);
    const Terms terms = {objective,
                         tuned->objective * (is_smooth ? TIDY_LOSS : TIDY_LOSS_AT_A_LIMIT)};
    return roundest(tuned, 2, &terms);
}

/* The simplest that is acceptable, or NULL. */
static const Candidate *simplest(const Candidate tuned[TUNED_FAMILIES], const Terms *terms)
{
    for (size_t f = 0; f < TUNED_FAMILIES; f++)
        if (tuned[f].objective <= terms->worst)
            return &tuned[f];
    return NULL;
}

static Candidate with_fewest_retries(Candidate chosen, const Terms *terms)
{
    Objective stricter = *terms->objective;
    for (;;) {
        const double retries =
            walk_most_retries(&chosen.policy, stricter.survival->calls.attempt_time);
        if (retries <= 1 || retries > MOST_SET_RETRIES)
            return chosen;
        stricter.goal.max_retries = (uint64_t)(retries - ceil(retries / 8));
        Candidate tuned[TUNED_FAMILIES];
        tune_families(&stricter, true, tuned);
        const Candidate *fewer = simplest(tuned, terms);
        if (!fewer)
            return chosen;
        chosen = *fewer;
    }
}

Candidate rounding_recommend(const Candidate tuned[TUNED_FAMILIES], const Objective *objective)
{
    double best = HUGE_VAL;
    for (size_t f = 0; f < TUNED_FAMILIES; f++)
        best = fmin(best, tuned[f].objective);
    const double unavoidable = objective->goal.give_up_price * objective_unsaved(objective);
    const Terms terms = {objective, fmin((best + unavoidable) * PLAIN_LOSS - unavoidable,
                                         best * PLAIN_LOSS_OF_THE_REST)};
    const Candidate *first = simplest(tuned, &terms);
    if (!first || best >= MISSED_GOAL)
        return first ? *first : (Candidate){.objective = HUGE_VAL};
    Candidate chosen = with_fewest_retries(*first, &terms);
    if (never_grows(&chosen.policy)) { /* say so plainly, unless the cap also trims its jitter */
        fibretry_policy fixed = chosen.policy;
        fixed.family = FIBRETRY_FIXED;
        fixed.cap_ns = FIBRETRY_NEVER;
        const Candidate plain = objective_score(objective, &fixed);
        chosen = plain.objective <= terms.worst ? plain : chosen;
    }
    return roundest(&chosen, 0, &terms);
}
