#include "sim/advice/problem.h"

#include <math.h>

const Question NOTHING_ASKED = {.retry_price = NAN,
                                .mean_retries = NAN,
                                .mean_lag = NAN,
                                .max_time = NAN,
                                .give_up_price = NAN,
                                .min_delay = NAN};

static const double USUAL_PRICE = 30;
static const double USUAL_MIN_DELAY = 0.1; /* where attempts fail at random */
static const double SHORTEST_DELAY = 1e-3; /* worth writing down, once attempts take time or fail */
static const double OUTLASTING_SHARE = 1e-3; /* of outages, past the time limit that is assumed */

/* In multiples of the time limit. */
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

static void choose_spaces(Problem *problem, const Question *question)
{
    const Calls *calls = &question->calls;
    const bool wants_no_delay = calls->attempt_time > 0 || calls->failure_rate > 0;
    problem->tuned =
        (Space){.jitter = question->jitter,
                .jitter_percent = question->jitter_percent,
                .min_delay = wants_no_delay ? fmin(SHORTEST_DELAY, problem->goal.price) : 0};
    if (!isnan(question->min_delay))
        problem->tuned.min_delay = question->min_delay;

    /* Real blips come in bursts and hit many callers at once, which a failure rate leaves out. */
    problem->recommended = problem->tuned;
    if (calls->failure_rate > 0) {
        problem->recommended.backs_off = true;
        problem->recommended.min_delay =
            isnan(question->min_delay) ? USUAL_MIN_DELAY : question->min_delay;
        problem->recommended.jitter =
            question->has_jitter ? question->jitter : FIBRETRY_JITTER_EQUAL;
    }
}

/* Two attempts, and the least delay between them with jitter at its worst. */
static double least_time(const Problem *problem)
{
    const Space *space = &problem->recommended;
    fibretry_policy policy = fibretry_policy_of(FIBRETRY_FIXED);
    policy.base_ns = llround(fmin(fmax(space->min_delay * NS_PER_SECOND, 1e3), LONGEST_NS));
    policy.jitter = space->jitter;
    policy.jitter_percent = space->jitter_percent;
    return 2 * problem->calls.attempt_time +
           (double)fibretry_delay_window(&policy, 1).high_ns / NS_PER_SECOND;
}

static double time_outlasted_by(const Mixture *outages, double share)
{
    double low = 1e-9;
    for (double high = LONGEST_NS / NS_PER_SECOND; high > low * (1 + 1e-6);) {
        const double middle = sqrt(low * high);
        *(mixture_probability(outages, middle, INFINITY) > share ? &low : &high) = middle;
    }
    const double unit = pow(10, floor(log10(low)) - 2); /* rounded up to three digits */
    return unit * (floor(low / unit) + 1);
}

static bool set_limits(Problem *problem, const Question *question, const Mixture *outages,
                       Error *error)
{
    const double attempts = 2 * question->calls.attempt_time;
    const double least = least_time(problem);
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
            fmax(time_outlasted_by(outages, OUTLASTING_SHARE) + attempts,
                 least * (double)(question->max_retries < 16 ? question->max_retries : 16));
    Goal *goal = &problem->goal;
    goal->last_start = round((problem->max_time - attempts) * NS_PER_SECOND) / NS_PER_SECOND;
    goal->max_retries = question->max_retries;
    goal->give_up_price = isnan(question->give_up_price) ? USUAL_GIVE_UP_PRICE * problem->max_time
                                                         : question->give_up_price;
    if (isnan(question->retry_price))
        goal->price = fmin(USUAL_PRICE, MOST_PRICE * problem->max_time);
    return true;
}

bool problem_pose(Problem *problem, const Question *question, const Mixture *outages, Error *error)
{
    *problem = (Problem){.calls = question->calls};
    const bool has_limits = question->max_retries > 0 || !isnan(question->max_time);
    if (!choose_goal(&problem->goal, question, has_limits, error))
        return false;
    choose_spaces(problem, question);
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

bool problem_tabulate(const Problem *problem, const Mixture *outages, Survival *survival,
                      Error *error)
{
    const Goal *goal = &problem->goal;
    return survival_build(survival, outages, &problem->calls,
                          goal_has_limits(goal) ? goal->last_start : HUGE_VAL, error);
}

bool problem_is_textbook(const Problem *problem)
{
    return calls_are_ideal(&problem->calls) && !goal_has_limits(&problem->goal) &&
           problem->tuned.jitter == FIBRETRY_JITTER_NONE;
}
