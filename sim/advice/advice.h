/* Which policy to use for these outages, and the evidence for it. */
#ifndef SIM_ADVICE_ADVICE_H
#define SIM_ADVICE_ADVICE_H

#include "sim/advice/optimum.h"
#include "sim/advice/rounding.h"
#include "sim/advice/smoothing.h"
#include "sim/client/evaluate.h"
#include "sim/compare/comparison.h"

/* The rows of the advice. The user's own policies follow. */
enum { ROW_RECOMMENDED, ROW_OPTIMAL, ROW_TUNED, ROW_GIVEN = ROW_TUNED + TUNED_FAMILIES };

typedef struct {
    Policy policy;
    Mark mark;
    double objective; /* NaN if it gives up */
    double held_out;  /* the objective on a history's unseen outages; NaN without one */
} AdviceRow;

/* The recommendation, if outages turn out `scale` times as long. */
typedef struct {
    double scale, objective, best_objective;
} Surprise;

typedef struct {
    /* The question. The scenarios' weights are not negative, and not all zero. */
    const Scenario *scenarios;
    size_t scenario_count;
    const Policy *given;
    size_t given_count;
    Goal goal;

    /* What the outages are taken to be. */
    double shares[MOST_SCENARIOS];
    Folds folds[MOST_SCENARIOS]; /* of each history */
    Smoother smoothers[MOST_SCENARIOS];
    Mixture belief;
    Survival survival;

    AdviceRow rows[ROW_GIVEN + MOST_POLICIES];
    size_t row_count;
    double best_objective; /* well below the optimal row's only if its list was cut short */
    Mark jittered_mark;    /* of the recommendation with full jitter */
    Surprise surprises[2];
} Advice;

/* Answers the question. Refuses outages without a mean, and a goal that cannot be met. */
bool advice_work_out(Advice *advice, const Execution *execution, Error *error);
void advice_free(Advice *advice);

/* The policies of the rows before ROW_GIVEN. Free the optimum when done with them. */
bool advice_policies(const Survival *survival, const Goal *goal, Optimum *optimum,
                     fibretry_policy policies[ROW_GIVEN], Error *error);

/* held_out.c: repeats the advice without each fold of the histories, and scores it on that fold. */
bool advice_hold_out(Advice *advice, const Execution *execution, Error *error);

#endif
