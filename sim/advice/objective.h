/* What a policy is judged by. The searches know nothing else about what the user wants. */
#ifndef SIM_ADVICE_OBJECTIVE_H
#define SIM_ADVICE_OBJECTIVE_H

#include "sim/client/evaluate.h"
#include "sim/targets/target.h"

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

/* Which policies a search may return. {0} is any without jitter. */
typedef struct {
    fibretry_jitter jitter;
    double jitter_percent;
    double min_delay; /* the least base, in seconds */
    bool backs_off; /* only Fibonacci, or a factor from LEAST_FACTOR, with a cap well above the base
                     */
    double factor;  /* of exponential backoff; 0 to tune it */
    const Target *target; /* that must be able to run it; may be NULL */
    double max_rate;      /* a limit on load_peak_rate; 0 for none */
} Space;

#define LEAST_FACTOR 1.5
enum { LEAST_CAP_RATIO = 8 };

typedef struct {
    const Survival *survival; /* under limits, it ends at the last start */
    Goal goal;
    Space space;
    bool is_rough; /* jitter is left at its mean, which is enough to pick starts */
} Objective;

typedef struct {
    fibretry_policy policy;
    Means means;

    /*
     * Lower is better: the goal's value, less what no policy can avoid. With a limit on a mean it
     * is the other mean, or at least MISSED_GOAL. Infinite for a policy that is not allowed.
     */
    double objective;
} Candidate;

#define MISSED_GOAL 1e30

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

/* Gives it the limits as its own retries= and deadline=, leaving out a deadline it cannot reach. */
void objective_impose(const Objective *objective, fibretry_policy *policy);

/*
 * Lag × the share that gets through + price × retries made + give-up price × the share that does
 * not. Without limits it is NaN for a policy that gives up, which no price makes comparable.
 */
double goal_value(const Goal *goal, const Means *means);

static inline bool goal_has_limits(const Goal *goal)
{
    return goal->last_start > 0;
}

/* The mean that the goal limits. */
double goal_mean(const Goal *goal, const Means *means);
bool goal_is_met(const Goal *goal, const Means *means);

#endif
