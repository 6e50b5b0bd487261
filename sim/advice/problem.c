#include "sim/advice/problem.h"

#include <math.h>

const Question NOTHING_ASKED = {.rate = NAN,
                                .retry_price = NAN,
                                .mean_retries = NAN,
                                .mean_lag = NAN,
                                .max_time = NAN,
                                .give_up_price = NAN,
                                .min_delay = NAN,
                                .capacity = NAN,
                                .max_load = NAN};

static const double USUAL_PRICE = 30;
static const double USUAL_MAX_LOAD = 0.8;
static const double LONGEST_SPREAD = 1e8; /* of a fleet's first retries */
static const double USUAL_MIN_DELAY = 0.1;
static const double SHORTEST_DELAY = 1e-3; /* worth writing down, once attempts take time or fail */
static const double OUTLASTING_SHARE = 1e-3; /* of outages, past the time limit that is assumed */

/* In multiples of the time limit. The margin, of at most a second, is for a client's timers. */
static const double CLIENT_MARGIN = 0.005;
static const double ROOM_WITHOUT_LIMIT = 4; /* one that is assumed only sets the prices */
static const double MOST_PRICE = 0.01;
static const double USUAL_GIVE_UP_PRICE = 10;

bool question_has_limits(const Question *question)
{
    return question->max_retries > 0 || !isnan(question->max_time) ||
           (question->target && question->target->most_retries > 0);
}

static bool choose_goal(Goal *goal, const Question *question, bool has_limits, Error *error)
{
    const double asked[] = {[GOAL_PRICE] = question->retry_price,
                            [GOAL_RETRIES] = question->mean_retries,
                            [GOAL_LAG] = question->mean_lag};
    *goal = (Goal){.price = isnan(question->retry_price) ? USUAL_PRICE : question->retry_price};
    int given = 0;
    for (GoalKind kind = GOAL_PRICE; kind <= GOAL_LAG; kind++) {
        if (!isnan(asked[kind])) {
            given++;
            goal->kind = kind;
            goal->limit = asked[kind];
        }
    }
    if (given > 1)
        return fail_input(error, "--retry-price, --mean-retries and --mean-lag conflict; keep one");
    if (has_limits && goal->kind != GOAL_PRICE)
        return fail_input(error,
                          "--mean-%s cannot go with --max-retries or --max-time, since giving up "
                          "would meet it; keep the goal or the limit",
                          goal->kind == GOAL_LAG ? "lag" : "retries");
    return has_limits || isnan(question->give_up_price) ||
           fail_input(error, "--give-up-price needs a limit at which to give up; add --max-retries "
                             "or --max-time");
}

static bool choose_fleet(Problem *problem, const Question *question, Error *error)
{
    if ((question->clients == 0) != isnan(question->capacity))
        return fail_input(error, "a fleet needs both --clients and --capacity, the calls a second "
                                 "that the service accepts");
    if (question->clients == 0 && !isnan(question->max_load))
        return fail_input(error, "--max-load needs a fleet; add --clients and --capacity");
    problem->herd = question->clients > 0 ? (double)question->clients / question->capacity : 0;
    problem->max_load = isnan(question->max_load) ? USUAL_MAX_LOAD : question->max_load;
    return problem->herd / problem->max_load < LONGEST_SPREAD ||
           fail_input(error, "so many --clients would take years to serve; raise --capacity");
}

/* The first delay's window with the narrowest jitter, if the base is a second. */
static fibretry_window unit_window(const Space *space)
{
    const fibretry_policy policy = space_policy(space, FIBRETRY_FIXED, 0);
    return fibretry_delay_window(&policy, 1);
}

/* The least base at which the first retries alone keep within the load. */
static double spreading_base(const Problem *problem, const Space *space)
{
    const double spread = problem->herd / problem->max_load;
    const fibretry_window unit = unit_window(space);
    return spread > 1 ? spread * NS_PER_SECOND / (double)(unit.high_ns - unit.low_ns) : 0;
}

static bool limit_load(const Problem *problem, Space *space, Roundness roundness, Error *error)
{
    const double base = spreading_base(problem, space);
    if (isinf(base))
        return fail_input(error,
                          "without jitter%s, the whole fleet retries at once, at %s times "
                          "capacity; use jitter, or --max-load %g",
                          space->target ? ", which this target lacks" : "",
                          show_number(problem->herd).text, ceil(problem->herd));
    space->max_rate = problem->herd > 0 ? problem->max_load / problem->herd : 0;
    space->min_delay =
        (double)round_duration(fmax(space->min_delay, base) * NS_PER_SECOND, roundness, UP) /
        NS_PER_SECOND;
    return true;
}

/* A spec describes the whole client, as far as its target has such settings. */
static void set_timeouts(Space *space, const Question *question)
{
    Export attempt = {.policy = space_policy(space, FIBRETRY_FIXED, 0)};
    attempt.policy.retries = 1;
    Export call = attempt;
    if (question->calls.attempt_time > 0)
        attempt.policy.timeout_ns = llround(question->calls.attempt_time * NS_PER_SECOND);
    if (!isnan(question->max_time))
        call.policy.max_time_ns = llround(question->max_time * NS_PER_SECOND);
    const Target *target = space->target;
    space->timeout_ns = !target || target_can_run(target, &attempt, NULL)
                            ? attempt.policy.timeout_ns
                            : FIBRETRY_NEVER;
    space->max_time_ns =
        !target || target_can_run(target, &call, NULL) ? call.policy.max_time_ns : FIBRETRY_NEVER;
    space->may_run_out = space->max_time_ns != FIBRETRY_NEVER &&
                         space_policy(space, FIBRETRY_FIXED, 0).jitter != FIBRETRY_JITTER_NONE;
}

static bool choose_spaces(Problem *problem, const Question *question, Error *error)
{
    const Calls *calls = &question->calls;
    const bool is_fleet = problem->herd > 0;
    Space *tuned = &problem->tuned;
    Space *ordinary = &problem->ordinary;
    *ordinary = (Space){.jitters = {{FIBRETRY_JITTER_PERCENT, 10},
                                    {FIBRETRY_JITTER_PERCENT, 20},
                                    {FIBRETRY_JITTER_EQUAL, 0}},
                        .widest_jitter = 2,
                        .min_delay = USUAL_MIN_DELAY,
                        .must_grow = true};
    if (calls->attempt_time > 0 || calls->failure_rate > 0 || is_fleet)
        tuned->min_delay = fmin(SHORTEST_DELAY, problem->goal.price);
    if (!isnan(question->min_delay))
        tuned->min_delay = ordinary->min_delay = question->min_delay;
    if (question->has_jitter || is_fleet) {
        tuned->jitters[0] = ordinary->jitters[0] =
            question->has_jitter ? question->jitter : (Jitter){FIBRETRY_JITTER_ONCE, 0};
        ordinary->widest_jitter = 0;
    }
    tuned->may_run_out =
        !isnan(question->max_time) && tuned->jitters[0].kind != FIBRETRY_JITTER_NONE;

    const Target *target = ordinary->target = question->target;
    /* Endless backoff needs a cap, so jitter has to go if the cap would spoil it. */
    if (target && target->cap_rule == CAP_CUTS_JITTER && !question_has_limits(question) &&
        ordinary->widest_jitter > 0) {
        ordinary->jitters[0] = (Jitter){FIBRETRY_JITTER_NONE, 0};
        ordinary->widest_jitter = 0;
    }
    set_timeouts(ordinary, question);
    if (target)
        ordinary->min_delay = fmax(ordinary->min_delay, (double)target->unit_ns / NS_PER_SECOND);
    return limit_load(problem, tuned, PRECISE, error) &&
           limit_load(problem, ordinary, TWO_DIGITS, error);
}

double problem_outage_quantile(const Mixture *outages, double share)
{
    double low = 1 / NS_PER_SECOND;
    for (double high = LONGEST_NS / NS_PER_SECOND; high > low * (1 + TIE);) {
        const double middle = sqrt(low * high);
        *(mixture_probability(outages, middle, INFINITY) > share ? &low : &high) = middle;
    }
    return round_digits(low, FEW_DIGITS, UP);
}

static bool refuse_time(const Problem *problem, const Question *question, double least,
                        Error *error)
{
    const Label given = show_setting(question->max_time, ALL_DIGITS);
    const double enough = round_digits(least * (1 + TIE), FEW_DIGITS, UP);
    const double room = (question->max_time - 2 * question->calls.attempt_time) * (1 - TIE);
    const double base = spreading_base(problem, &problem->ordinary);
    if (base == 0 || room <= USUAL_MIN_DELAY)
        return fail_input(error,
                          "--max-time %s leaves no time for a retry, with two attempts of %s and a "
                          "delay between them; the least that would do is --max-time %gs",
                          given.text, show_setting(question->calls.attempt_time, ALL_DIGITS).text,
                          enough);
    const double stretch = (double)unit_window(&problem->ordinary).high_ns / NS_PER_SECOND;
    const double longest_base =
        (double)round_duration(room / stretch * NS_PER_SECOND, TWO_DIGITS, DOWN) / NS_PER_SECOND;
    return fail_input(error,
                      "--max-time %s is too short to spread %s clients within --max-load %g; "
                      "raise it to --max-time %gs, or the load to --max-load %g",
                      given.text, show_number((double)question->clients).text, problem->max_load,
                      enough,
                      round_digits(problem->max_load * base / longest_base, FEW_DIGITS, UP));
}

static bool set_limits(Problem *problem, const Question *question, const Mixture *outages,
                       Error *error)
{
    enum { MOST_PROVIDED_FOR = 16 }; /* retries, by a time limit that is assumed */
    const Space *space = &problem->ordinary;
    const double attempts = 2 * question->calls.attempt_time;
    const double least =
        attempts + space->min_delay * (double)unit_window(space).high_ns / NS_PER_SECOND;
    if (question->max_time <= least * (1 + ROUNDING_ERROR))
        return refuse_time(problem, question, least, error);

    Goal *goal = &problem->goal;
    const uint64_t own_limit = question->target ? question->target->most_retries : 0;
    goal->max_retries = question->max_retries;
    if (own_limit > 0 && isnan(question->max_time))
        goal->max_retries = MIN(goal_most_retries(goal), own_limit);
    problem->max_time = question->max_time;
    if (isnan(question->max_time))
        problem->max_time =
            fmax(problem_outage_quantile(outages, OUTLASTING_SHARE) + attempts,
                 least * (double)(1 + MIN(goal->max_retries, (uint64_t)MOST_PROVIDED_FOR)));
    const double margin = question->target ? fmin(fmin(CLIENT_MARGIN * problem->max_time, 1),
                                                  (problem->max_time - least) / 2)
                                           : 0;
    const double limit =
        isnan(question->max_time) ? ROOM_WITHOUT_LIMIT * problem->max_time : problem->max_time;
    goal->last_start =
        round(fmin((limit - attempts - margin) * NS_PER_SECOND, LONGEST_NS)) / NS_PER_SECOND;
    goal->give_up_price = isnan(question->give_up_price) ? USUAL_GIVE_UP_PRICE * problem->max_time
                                                         : question->give_up_price;
    if (isnan(question->retry_price))
        goal->price = fmin(USUAL_PRICE, MOST_PRICE * problem->max_time);
    return true;
}

bool problem_pose(Problem *problem, const Question *question, const Mixture *outages, Error *error)
{
    *problem = (Problem){.calls = question->calls};
    const bool has_limits = question_has_limits(question);
    if (!choose_goal(&problem->goal, question, has_limits, error) ||
        !choose_fleet(problem, question, error) || !choose_spaces(problem, question, error))
        return false;
    const double index = mixture_tail_index(outages);
    const bool is_met_midway = question->calls.availability > 0;
    const int moments_needed = !has_limits + is_met_midway;
    if (index <= moments_needed)
        return fail_input(error,
                          "%s a pareto of shape %g has an infinite mean, so no policy has an "
                          "objective; give it a shape above %d%s",
                          moments_needed == 2 ? "what a call meets of" : "the outage of", index,
                          moments_needed, has_limits ? "" : ", or add --max-time");
    return !has_limits || set_limits(problem, question, outages, error);
}

Survival problem_tabulate(const Problem *problem, const Mixture *outages)
{
    const Goal *goal = &problem->goal;
    Survival survival;
    survival_build(&survival, outages, &problem->calls,
                   goal_has_limits(goal) ? goal->last_start : HUGE_VAL);
    return survival;
}

Objective problem_objective(const Problem *problem, const Survival *survival, const Space *space)
{
    Objective objective = {.survival = survival, .goal = problem->goal, .space = *space};
    Goal *goal = &objective.goal;
    if (space->target && space->target->most_retries > 0)
        goal->max_retries = MIN(goal_most_retries(goal), space->target->most_retries);
    /* The recommendation has max-time=, which refuses a wait that ends right on the limit. */
    if (space != &problem->tuned && goal->last_start == problem->max_time && goal_has_limits(goal))
        goal->last_start =
            floor(goal->last_start * (1 - ROUNDING_ERROR) * NS_PER_SECOND) / NS_PER_SECOND;
    return objective;
}
