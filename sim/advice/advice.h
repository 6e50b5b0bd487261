/* Which policy to use for these outages, and the evidence for it. */
#ifndef SIM_ADVICE_ADVICE_H
#define SIM_ADVICE_ADVICE_H

#include "sim/advice/outages.h"
#include "sim/advice/problem.h"
#include "sim/advice/tuning.h"
#include "sim/fleet/study.h"

/* Advice for a fleet, tried in the fleet simulator at full size. */
typedef struct {
    Policy policies[MOST_POLICIES]; /* borrowed: the recommendation, then the user's own */
    size_t count;
    Scenario outage;
    Fleet fleet; /* free it whatever the result */
} Confirmation;

/* Set `policies` and `count` first. Unless forced, refuses more than about an hour's work. */
bool confirmation_run(Confirmation *confirmation, const Question *question, const Mixture *outages,
                      bool force, const Execution *execution, Error *error);

enum { BLIPS_AN_OUTAGE = 9 }; /* for a held connection; requests get a failure rate */

typedef struct {
    bool outages; /* set by whoever supplies the default ones */
    bool caller, availability, blips;
    bool time_limits; /* from the user's own policy */
} Assumed;

/* Completes the question and the outages. `own` may be NULL. Refuses options that conflict. */
bool assumptions_make(Assumed *assumed, Question *question, Outages *outages,
                      const fibretry_policy *own, Error *error);

typedef enum { KIND_RECOMMENDED, KIND_OPTIMAL, KIND_TUNED, KIND_GIVEN, KIND_FASTEST } RowKind;

/* The user's own policies come after the searches' results, and a fleet's fastest comes last. */
enum { ROW_RECOMMENDED, ROW_OPTIMAL, ROW_TUNED, ROW_GIVEN = ROW_TUNED + TUNED_FAMILIES };
enum { MOST_ROWS_OF_ADVICE = ROW_GIVEN + MOST_POLICIES + 1 };

/* Why one of the user's own policies should change: the first of these that holds. */
typedef enum {
    FLAW_NONE,
    FLAW_OVER_LIMITS,
    FLAW_OVER_LOAD,
    FLAW_UNSCORED, /* it retries too often to be sampled */
    FLAW_GIVES_UP, /* although there are no limits */
    FLAW_MISSES_GOAL,
    FLAW_NO_JITTER,
    FLAW_WORSE
} Flaw;

typedef struct {
    RowKind kind;
    Policy policy;
    Means means;
    double lost;      /* the share of all requests, failed or not; NaN for a held connection */
    double longest;   /* call, in seconds */
    double objective; /* NaN if it gives up, and there are no limits */
    double gap;       /* to the best, as a share of what can be avoided; NaN if over the limits */
    double held_out;  /* the objective on a history's unseen outages, or NaN */
    double load;      /* NaN for one client */
    Flaw flaw;
    Elapsed *elapsed; /* set by advice_trace, but not for the tuned rows */
} AdviceRow;

typedef struct {
    Point recommended, tuned[TUNED_FAMILIES];
    Optimum optimum;
} Choices;

/* That of a row before ROW_GIVEN. */
fibretry_policy choices_policy(const Choices *choices, size_t row, const Problem *problem);

typedef struct {
    Question question;
    Outages outages;
    const Policy *given;
    size_t given_count;
    bool force;
    Export export; /* set its safety; the rest is the recommendation, for the target */

    /* Set by advice_work_out, which also completes the question and the outages. */
    Assumed assumed;
    Problem problem;
    Survival survival;
    Choices choices;
    AdviceRow rows[MOST_ROWS_OF_ADVICE];
    size_t row_count;
    double unsaved;              /* the share of failed calls whose outage outlasts the limits */
    bool is_outlasted_on_record; /* and not only once a history is smoothed */
    Means without_blips; /* the recommendation's on the outages as given, if blips are assumed */

    /* Set by advice_trace. Limits and fleets have no frontier. */
    Confirmation confirmation; /* for a fleet */
    FrontierPoint frontier[FRONTIER_POINTS];
} Advice;

/* Answers the question. Refuses outages without a mean, and a goal or limits that cannot be met. */
bool advice_work_out(Advice *advice, const Execution *execution, Error *error);

/* Adds what only the report shows. */
bool advice_trace(Advice *advice, const Execution *execution, Error *error);

void advice_free(Advice *advice);

/* Sets each row's `held_out` by cross-validation, if a history is long enough to split. */
void held_out_score(Advice *advice, const Execution *execution);

#endif
