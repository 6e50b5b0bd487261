/* From what the user asked to what the searches solve: defaults, and refusals. */
#ifndef SIM_ADVICE_PROBLEM_H
#define SIM_ADVICE_PROBLEM_H

#include "sim/advice/objective.h"

/* Times are in seconds. A number that was not given is NaN, and a count 0. */
typedef struct {
    Calls calls;
    double retry_price, mean_retries, mean_lag;
    uint64_t max_retries;
    double max_time; /* of the whole call, its first and last attempts included */
    double give_up_price, min_delay;
    bool has_jitter;
    fibretry_jitter jitter;
    double jitter_percent;
    const Target *target; /* NULL for our own library */
    uint64_t clients;
    double capacity, max_load; /* in calls a second, and as a share of that */
} Question;

extern const Question NOTHING_ASKED;

typedef struct {
    Calls calls;
    Goal goal;
    double max_time;   /* as given or, with only a limit on retries, as assumed; 0 without limits */
    Space tuned;       /* for each family's row */
    Space recommended; /* differs where it backs off, and with a target */
    Space unrestricted; /* the same without the target */
    double herd;        /* clients ÷ capacity; 0 for one client */
    double max_load;
} Problem;

/* Refuses options that conflict, and limits that leave no time for a retry. */
bool problem_pose(Problem *problem, const Question *question, const Mixture *outages, Error *error);

/* The time that all but this share of the outages are over by. */
double problem_outage_quantile(const Mixture *outages, double share);

/* The table on which it is solved. */
Survival problem_tabulate(const Problem *problem, const Mixture *outages);

/* Whether it has instant attempts, no blips, no limits and no jitter. */
bool problem_is_textbook(const Problem *problem);

#endif
