#include "sim/advice/problem.h"

#include <math.h>

const Question NOTHING_ASKED = {.retry_price = NAN,
                                .mean_retries = NAN,
                                .mean_lag = NAN,
                                .max_time = NAN,
                                .give_up_price = NAN,
                                .min_delay = NAN,
                                .capacity = NAN,
                                .max_load = NAN};

static const double USUAL_PRICE = 30;
static const double USUAL_MAX_LOAD = 0.8;
static const double USUAL_MIN_DELAY = 0.1; /* where attempts fail at random */
static const double SHORTEST_DELAY = 1e-3; /* worth writing down, once attempts take time or fail */
static const double OUTLASTING_SHARE = 1e-3; /* of outages, past the time limit that is assumed */

/* In multiples of the time limit. The margin, of at most a second, is for a real client's timers.
 */
static const double CLIENT_MARGIN = 0.005;
static const double MOST_PRICE = 0.01;
static const double USUAL_GIVE_UP_PRICE = 10;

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
    return problem->herd / problem->max_load < 1e8 ||
           fail_input(error, "so many --clients would take years to serve; raise --capacity");
}

static fibretry_policy unit_policy(const Space *space)
{
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_FIXED);
    policy.jitter = space->jitter;
    policy.jitter_percent = space->jitter_percent;
    return policy;
}

/* The first retries alone must keep within the load, which sets the least base. */
static bool limit_load(const Problem *problem, Space *space, Error *error)
{
    const double window = problem->herd / problem->max_load;
    space->max_rate = problem->herd > 0 ? 1 / window : 0;
    if (window <= 1) /* even a herd fits in one second */
        return true;
    const fibretry_policy policy = unit_policy(space);
    const fibretry_window unit = fibretry_delay_window(&policy, 1);
    if (unit.high_ns == unit.low_ns)
        return fail_input(error,
                          "without jitter%s, the whole fleet retries at once, at %s times "
                          "capacity; use jitter, or --max-load %g",
                          space->target ? ", which this target lacks" : "",
                          show_number(problem->herd).text, ceil(problem->herd));
    space->min_delay = fmax(
        space->min_delay,
        ceil(1000 * window * NS_PER_SECOND / (double)(unit.high_ns - unit.low_ns) - 1e-6) / 1000);
    return true;
}

static void restrict_to(Space *space, const Target *target, bool has_limits)
{
    fibretry_policy policy = unit_policy(space);
    /* Endless backoff needs a cap, so its jitter has to go where the cap would spoil it. */
    if (target->cap_rule == CAP_CUTS_JITTER && space->backs_off && !has_limits)
        policy.jitter = FIBRETRY_JITTER_NONE;
    target_adapt_jitter(target, &policy);
    space->target = target;
    space->jitter = policy.jitter;
    space->jitter_percent = policy.jitter_percent;
    space->factor = target->only_factor;
}

static bool choose_spaces(Problem *problem, const Question *question, bool has_limits, Error *error)
{
    const Calls *calls = &question->calls;
    const bool has_jitter = question->has_jitter || problem->herd > 0;
    const bool wants_no_delay =
        calls->attempt_time > 0 || calls->failure_rate > 0 || problem->herd > 0;
    problem->tuned = (Space){
        .jitter = has_jitter && !question->has_jitter ? FIBRETRY_JITTER_ONCE : question->jitter,
        .jitter_percent = question->jitter_percent,
        .min_delay = wants_no_delay ? fmin(SHORTEST_DELAY, problem->goal.price) : 0};
    if (!isnan(question->min_delay))
        problem->tuned.min_delay = question->min_delay;

    /* Real blips come in bursts and hit many callers at once, which a failure rate leaves out. */
    Space *space = &problem->recommended;
    *space = problem->tuned;
    if (calls->failure_rate > 0) {
        space->backs_off = true;
        space->min_delay = isnan(question->min_delay) ? USUAL_MIN_DELAY : question->min_delay;
        space->jitter = has_jitter ? space->jitter : FIBRETRY_JITTER_EQUAL;
    }
    problem->unrestricted = *space;
    if (question->target)
        restrict_to(space, question->target, has_limits);
    const bool ok = limit_load(problem, &problem->tuned, error) &&
                    limit_load(problem, &problem->unrestricted, error) &&
                    limit_load(problem, space, error);
    const double unit = question->target ? (double)question->target->unit_ns / NS_PER_SECOND : 0;
    if (unit > 0)
        space->min_delay = unit * fmax(ceil(space->min_delay / unit - 1e-6), 1);
    return ok;
}

/* Two attempts, and the least delay between them with jitter at its worst. */
static double least_time(const Problem *problem, const Space *space)
{
    fibretry_policy policy = unit_policy(space);
    policy.base_ns = llround(fmin(fmax(space->min_delay * NS_PER_SECOND, 1e3), LONGEST_NS));
    return 2 * problem->calls.attempt_time +
           (double)fibretry_delay_window(&policy, 1).high_ns / NS_PER_SECOND;
}

double problem_outage_quantile(const Mixture *outages, double share)
{
    double low = 1e-9;
    for (double high = LONGEST_NS / NS_PER_SECOND; high > low * (1 + 1e-6);) {
        const double middle = sqrt(low * high);
        *(mixture_probability(outages, middle, INFINITY) > share ? &low : &high) = middle;
    }
    const double unit = pow(10, floor(log10(low)) - 2); /* rounded up to three digits */
    return unit * (floor(low * (1 - 1e-9) / unit) + 1);
}

static bool set_limits(Problem *problem, const Question *question, const Mixture *outages,
                       Error *error)
{
    const double attempts = 2 * question->calls.attempt_time;
    const double least =
        fmax(least_time(problem, &problem->recommended), least_time(problem, &problem->tuned));
    if (question->max_time < least * (1 - 1e-12) && question->max_time > attempts &&
        problem->herd / problem->max_load > 1)
        return fail_input(
            error,
            "--max-time %s is too short to spread %s clients within --max-load %g; raise it to "
            "--max-time %.12gs, or the load to --max-load %g",
            show_setting(question->max_time, ALL_DIGITS).text,
            show_number((double)question->clients).text, problem->max_load, least,
            ceil(1001 * problem->max_load * (least - attempts) / (question->max_time - attempts)) /
                1000);
    if (question->max_time < least * (1 - 1e-12))
        return fail_input(error,
                          "--max-time %s leaves no time for a retry, with two attempts of %s and a "
                          "delay between them; the least that would do is --max-time %.12gs",
                          show_setting(question->max_time, ALL_DIGITS).text,
                          show_setting(question->calls.attempt_time, ALL_DIGITS).text, least);
    problem->max_time = question->max_time;
    if (isnan(question->max_time)) /* long enough for the outages, and for the retries that are
                                      allowed */
        problem->max_time =
            fmax(problem_outage_quantile(outages, OUTLASTING_SHARE) + attempts,
                 least * (double)(question->max_retries < 16 ? question->max_retries : 16));
    Goal *goal = &problem->goal;
    const double margin = question->target ? fmin(fmin(CLIENT_MARGIN * problem->max_time, 1),
                                                  problem->max_time - least)
                                           : 0;
    goal->last_start =
        round((problem->max_time - attempts - margin) * NS_PER_SECOND) / NS_PER_SECOND;
    goal->max_retries = question->max_retries;
    goal->give_up_price = isnan(question->give_up_price) ? USUAL_GIVE_UP_PRICE * problem->max_time
                                                         : question->give_up_price;
    if (isnan(question->retry_price))
        goal->price = fmin(USUAL_PRICE, MOST_PRICE * problem->max_time);
    return true;
}

bool problem_pose(Problem *problem, const Question *asked, const Mixture *outages, Error *error)
{
    Question own = *asked;
    const Question *question = &own;
    if (own.target && own.max_retries == 0 &&
        isnan(own.max_time)) /* it may have a limit of its own */
        own.max_retries = own.target->most_retries;
    *problem = (Problem){.calls = question->calls};
    const bool has_limits = question->max_retries > 0 || !isnan(question->max_time);
    if (!choose_goal(&problem->goal, question, has_limits, error))
        return false;
    if (!choose_fleet(problem, question, error) ||
        !choose_spaces(problem, question, has_limits, error))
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

bool problem_is_textbook(const Problem *problem)
{
    return calls_are_ideal(&problem->calls) && !goal_has_limits(&problem->goal) &&
           problem->tuned.jitter == FIBRETRY_JITTER_NONE && problem->herd == 0 &&
           !problem->recommended.target;
}
