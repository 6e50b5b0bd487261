#include "sim/advice/rounding.h"

#include <math.h>

/* Roundness 0 is a number from a clock's face; roundness n has n + 1 significant digits. */
enum { FINEST = 9, NEIGHBOURS = 4 };

/* By what factor each may raise the objective. With the table's error, the last stays within 0.5%.
 */
static const double TIDY_LOSS = 1.00001;
static const double USUAL_CAP_LOSS = 1.0001;
static const double PLAIN_LOSS = 1.00495;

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

static bool is_better(const Candidate *a, const Candidate *b, const Terms *terms)
{
    const bool a_passes =
        a->objective <= terms->worst && goal_is_met(&terms->objective->goal, &a->means);
    const bool b_passes =
        b->objective <= terms->worst && goal_is_met(&terms->objective->goal, &b->means);
    return a_passes != b_passes ? a_passes : a->objective < b->objective;
}

static Candidate best_neighbour(const fibretry_policy *exact, int roundness, const Terms *terms)
{
    int64_t bases[NEIGHBOURS];
    int64_t caps[NEIGHBOURS];
    duration_neighbours(exact->base_ns, roundness, bases);
    duration_neighbours(exact->cap_ns, roundness, caps);
    const double per_unit = pow(10, roundness + 1);
    const int cap_choices = exact->family == FIBRETRY_FIXED ? 1 : NEIGHBOURS;
    const int factor_choices =
        exact->family == FIBRETRY_EXPONENTIAL && terms->objective->factor == 0 ? NEIGHBOURS : 1;

    Candidate best = {.objective = HUGE_VAL};
    for (int i = 0; i < NEIGHBOURS * cap_choices * factor_choices; i++) {
        fibretry_policy policy = *exact;
        policy.base_ns = bases[i % NEIGHBOURS];
        const int64_t cap = caps[i / NEIGHBOURS % NEIGHBOURS];
        const int factor_step = i / NEIGHBOURS / NEIGHBOURS - 1;
        if (cap_choices > 1)
            policy.cap_ns = cap > policy.base_ns ? cap : policy.base_ns;
        if (factor_choices > 1)
            policy.factor = fmax((floor(exact->factor * per_unit) + factor_step) / per_unit, 1);
        const Candidate candidate = objective_score(terms->objective, &policy);
        best = is_better(&candidate, &best, terms) ? candidate : best;
    }
    return best;
}

/* A cap that no outage reaches can be any number, so the search leaves it at an odd one. */
static Candidate with_usual_cap(const Candidate *candidate, const Terms *terms)
{
    fibretry_policy policy = candidate->policy;
    const int64_t usual = fibretry_policy_of(policy.family).cap_ns;
    policy.cap_ns = usual > policy.base_ns ? usual : policy.base_ns;
    const Candidate plainer = objective_score(terms->objective, &policy);
    const bool as_good =
        plainer.objective <= fmin(candidate->objective * USUAL_CAP_LOSS, terms->worst) &&
        goal_is_met(&terms->objective->goal, &plainer.means) >=
            goal_is_met(&terms->objective->goal, &candidate->means);
    return as_good ? plainer : *candidate;
}

static Candidate roundest(const Candidate *exact, int coarsest, const Terms *terms)
{
    Candidate fallback = *exact;
    bool has_fallback = false;
    for (int roundness = coarsest; roundness <= FINEST; roundness++) {
        const Candidate candidate = best_neighbour(&exact->policy, roundness, terms);
        if (candidate.objective > terms->worst)
            continue;
        if (goal_is_met(&terms->objective->goal, &candidate.means))
            return with_usual_cap(&candidate, terms);
        fallback = has_fallback ? fallback : candidate;
        has_fallback = true;
    }
    return with_usual_cap(&fallback, terms);
}

Candidate rounding_tidy(const Candidate *tuned, const Objective *objective)
{
    Objective priced = *objective;
    priced.goal.kind = GOAL_PRICE;
    const Terms terms = {&priced, tuned->objective * TIDY_LOSS};
    if (tuned->policy.cap_ns > tuned->policy.base_ns)
        return roundest(tuned, 2, &terms);

    Candidate tidy = *tuned; /* a fixed interval in disguise stays one */
    tidy.policy.family = FIBRETRY_FIXED;
    tidy.policy.cap_ns = FIBRETRY_NEVER;
    tidy = roundest(&tidy, 2, &terms);
    tidy.policy.family = tuned->policy.family;
    tidy.policy.cap_ns = tidy.policy.base_ns;
    return tidy;
}

Candidate rounding_recommend(const Candidate tuned[TUNED_FAMILIES], const Objective *objective)
{
    double best = HUGE_VAL;
    for (size_t f = 0; f < TUNED_FAMILIES; f++)
        best = fmin(best, tuned[f].objective);
    const Terms terms = {objective, best * PLAIN_LOSS};
    size_t f = 0;
    while (f + 1 < TUNED_FAMILIES && tuned[f].objective > terms.worst)
        f++;
    return roundest(&tuned[f], 0, &terms);
}
