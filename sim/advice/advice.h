/* Which policy to use for these outages, and the evidence for it. */
#ifndef SIM_ADVICE_ADVICE_H
#define SIM_ADVICE_ADVICE_H

#include "common/policy.h"
#include "sim/advice/belief.h"
#include "sim/advice/choices.h"
#include "sim/advice/frontier.h"

typedef struct {
    Policy policy;
    Means means;
    double objective; /* NaN if it gives up */
    double held_out;  /* the objective on a history's unseen outages; NaN without one */
} AdviceRow;

/* The recommendation, if outages turn out `scale` times as long. */
typedef struct {
    double scale, objective, best_objective;
} Surprise;

typedef struct {
    /* The question. */
    Belief belief;
    const Policy *given;
    size_t given_count;
    Goal goal;
    const char *inputs; /* the outages, as options for another command */

    Survival survival;

    AdviceRow rows[ROW_GIVEN + MOST_POLICIES];
    size_t row_count;
    double best_objective; /* well below the optimal row's only if its list was cut short */
    Means jittered;        /* of the recommendation with full jitter */
    Surprise surprises[2];
    FrontierPoint frontier[FRONTIER_POINTS]; /* set by advice_trace */
} Advice;

/* Answers the question. Refuses outages without a mean, and a goal that cannot be met. */
bool advice_work_out(Advice *advice, const Execution *execution, Error *error);
void advice_free(Advice *advice);

/* Adds what only the plots show. */
bool advice_trace(Advice *advice, const Execution *execution, Error *error);

#endif
