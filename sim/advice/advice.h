/* Which policy to use for these outages, and the evidence for it. */
#ifndef SIM_ADVICE_ADVICE_H
#define SIM_ADVICE_ADVICE_H

#include "sim/advice/choices.h"
#include "sim/advice/confirmation.h"
#include "sim/advice/frontier.h"
#include "sim/advice/outages.h"
#include "sim/model/policy.h"

typedef enum {
    KIND_RECOMMENDED,
    KIND_OPTIMAL,
    KIND_TUNED,
    KIND_GIVEN,
    KIND_CAUTIOUS,
    KIND_FASTEST
} RowKind;

typedef struct {
    RowKind kind;
    Policy policy;
    Means means;
    bool passes_limits; /* only the user's own can */
    double objective;   /* NaN if it gives up, and there are no limits */
    double held_out;    /* the objective on a history's unseen outages; NaN without one */
    double load;        /* NaN for one client */
    Elapsed *elapsed;   /* set by advice_trace, but not for the tuned rows */
} AdviceRow;

/* The recommendation, if outages turn out `scale` times as long. */
typedef struct {
    double scale, objective, best_objective;
} Sensitivity;

/* Where the outages include no blips: what each choice loses, as a share, if the other is right. */
typedef struct {
    const AdviceRow *row; /* NULL if there is no call for caution */
    double loss_without_blips, recommended_loss_with_blips;
} Caution;

typedef struct {
    Question question;
    Outages outages;
    const Policy *given;
    size_t given_count;

    bool force;

    Problem problem;
    Survival survival;
    AdviceRow rows[ROW_GIVEN + MOST_POLICIES + 2];
    size_t row_count;
    double best_objective; /* well below the optimal row's only if its list was cut short */
    double unsaved;        /* the share of failed calls whose outage outlasts the limits */
    Caution caution;

    /* Set by advice_trace. Limits and fleets have no frontier, and with blips too there is no
     * sensitivity. */
    AdviceRow unrestricted;    /* with a target, the advice without it */
    Confirmation confirmation; /* for a fleet */
    Sensitivity sensitivities[2];
    FrontierPoint frontier[FRONTIER_POINTS];
} Advice;

/* Answers the question. Refuses outages without a mean, and a goal or limits that cannot be met. */
bool advice_work_out(Advice *advice, const Execution *execution, Error *error);

/* Adds what only the report shows. */
bool advice_trace(Advice *advice, const Execution *execution, Error *error);

void advice_free(Advice *advice);

/* How far one objective is above another, as a share, after what no policy can avoid. */
double advice_gap(const Advice *advice, double objective, double reference);

#endif
