/* What a policy is judged by. The searches know nothing else about what the user wants. */
#ifndef SIM_ADVICE_OBJECTIVE_H
#define SIM_ADVICE_OBJECTIVE_H

#include "sim/client/evaluate.h"
#include "sim/targets/target.h"

/* Durations that a person would write. Each kind includes those before it. */
typedef enum {
    VERY_ROUND, /* 500 ms, 15 s, 2 h */
    ROUND,      /* 250 ms, 45 s, 90 min */
    TWO_DIGITS, /* 130 s, 17 min */
    PRECISE     /* five digits */
} Roundness;

typedef enum { DOWN, UP } Direction;

/* The nearest such duration on that side, which may be `ns` itself. From 1 ns to LONGEST_NS. */
int64_t round_duration(double ns, Roundness roundness, Direction direction);

/* To so many significant digits. `value` is above zero. */
double round_digits(double value, int digits, Direction direction);

typedef enum { GOAL_PRICE, GOAL_RETRIES, GOAL_LAG } GoalKind;

/* A price for a retry or a limit on a mean, or else limits on each call. Times are in seconds. */
typedef struct {
    GoalKind kind;
    double limit; /* on mean retries, or on mean lag */
    double price; /* the lag that one retry is worth */

    double last_start;    /* no retry starts later; 0 without limits */
    uint64_t max_retries; /* 0 for any number */
    double give_up_price;
} Goal;

typedef struct {
    fibretry_jitter kind;
    double percent;
} Jitter;

/* Which policies a search may return. {0} is any without jitter. */
typedef struct {
    Jitter jitters[3];    /* the narrowest first */
    size_t widest_jitter; /* the index of the last */
    double min_delay;     /* the least base, in seconds */
    bool must_grow;       /* a family that grows may not be a fixed interval in disguise */
    bool may_run_out; /* of time, if jitter falls long; otherwise the count alone must keep to it */
    const Target *target;            /* that must be able to run it; may be NULL */
    double max_rate;                 /* a limit on load_peak_rate; 0 for none */
    int64_t timeout_ns, max_time_ns; /* for the recommendation, once it is found */
} Space;

/* The family's defaults, with the jitter of this index. */
fibretry_policy space_policy(const Space *space, fibretry_family family, size_t jitter);

typedef struct {
    const Survival *survival; /* under limits, it ends at the last start */
    Goal goal;
    Space space;
    bool is_rough; /* jitter is left at its mean, and the optimum's grid is coarse */
} Objective;

typedef struct {
    fibretry_policy policy;
    Means means;

    /*
     * Lower is better: the goal's value, less what no policy can avoid. With a limit on a mean it
     * is the other mean. A miss scores from MISSED_GOAL up, and a policy that takes too long or
     * makes too much load from OVER_LIMIT up. Any other that is not allowed scores infinity.
     */
    double objective;
} Candidate;

enum { MOST_LISTED = 12 }; /* retries that are few enough to list, and to tune one by one */

#define MISSED_GOAL 1e30
#define OVER_LIMIT 1e40

/* Shares of a value: what floating point may have added to it, and a difference that is a tie. */
#define ROUNDING_ERROR 1e-9
#define TIE 1e-6

/* Its means and objective on the survival table. */
Candidate objective_score(const Objective *objective, const fibretry_policy *policy);

/* The same with any limit on a mean left to its price, and with any policy allowed. */
Objective objective_priced(const Objective *objective);

/* The share of failed calls whose outage outlasts the limits. */
double objective_unsaved(const Objective *objective);

/* Whether it keeps to the limits, even with jitter at its worst. */
bool objective_permits(const Objective *objective, const fibretry_policy *policy);

/* The most of its retries that keep to the limits: on average if it may run out of time. */
uint64_t objective_retries_that_fit(const Objective *objective, const fibretry_policy *policy);

/*
 * Lag × the share that gets through + price × retries made + give-up price × the share that does
 * not. Without limits it is NaN for a policy that gives up, which no price makes comparable.
 */
double goal_value(const Goal *goal, const Means *means);

static inline bool goal_has_limits(const Goal *goal)
{
    return goal->last_start > 0;
}

static inline uint64_t goal_most_retries(const Goal *goal)
{
    return goal->max_retries > 0 ? goal->max_retries : INT64_MAX;
}

/* The mean that the goal limits. */
double goal_mean(const Goal *goal, const Means *means);
bool goal_is_met(const Goal *goal, const Means *means);

/* Sets the price to the one whose optimum just meets the limit, or else comes nearest to it. */
void goal_find_price(Goal *goal, const Survival *survival);

/* Lowers the limit by this share of its room, to cover the error of a table. */
Goal goal_tighten(const Goal *goal, double share);

/* Refuses the goal, and names one that is met by the policy that comes nearest. */
bool goal_refuse(const Goal *goal, const Means *nearest, Error *error);

/*
 * The most retries that one client is expected to make in any second of an endless outage. Times
 * clients ÷ capacity, that is the policy's load. A deadline is ignored, which errs on the safe
 * side.
 */
double load_peak_rate(const fibretry_policy *policy, double attempt_time);

#endif
