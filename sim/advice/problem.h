/* From what the user asked to what the searches solve: defaults, and refusals. */
#ifndef SIM_ADVICE_PROBLEM_H
#define SIM_ADVICE_PROBLEM_H

#include "sim/advice/objective.h"

typedef enum { CALLER_UNSTATED, CALLER_REQUEST, CALLER_CONNECTION } Caller;

/* Times are in seconds. A number that was not given is NaN, and a count or one in `calls` 0. */
typedef struct {
    Calls calls;
    Caller caller;
    bool has_failure_rate;
    double probed_availability; /* 0 without a probe log */
    double rate;                /* of calls, a second */
    double retry_price, mean_retries, mean_lag;
    uint64_t max_retries;
    double max_time; /* of the whole call, its first and last attempts included */
    double give_up_price, min_delay;
    bool has_jitter;
    Jitter jitter;
    const Target *target; /* NULL for our own library */
    uint64_t clients;
    double capacity, max_load; /* in calls a second, and as a share of that */
} Question;

extern const Question NOTHING_ASKED;

/* A target may have a limit of its own. */
bool question_has_limits(const Question *question);

typedef struct {
    Calls calls;
    Goal goal;
    double max_time; /* as given or, for the prices, as assumed; 0 without limits */
    Space tuned;     /* for each family's row */
    Space ordinary;  /* for the recommendation */
    double herd;     /* clients ÷ capacity; 0 for one client */
    double max_load;
} Problem;

/* Refuses options that conflict, and limits that leave no time for a retry. */
bool problem_pose(Problem *problem, const Question *question, const Mixture *outages, Error *error);

/* The time that all but this share of the outages are over by. */
double problem_outage_quantile(const Mixture *outages, double share);

/* The table on which it is solved. */
Survival problem_tabulate(const Problem *problem, const Mixture *outages);

Objective problem_objective(const Problem *problem, const Survival *survival, const Space *space);

#endif
