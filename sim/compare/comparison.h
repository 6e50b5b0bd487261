/* Every policy in every scenario, sampled and exact, and how they rank. */
#ifndef SIM_COMPARE_COMPARISON_H
#define SIM_COMPARE_COMPARISON_H

#include "sim/client/evaluate.h"
#include "sim/model/policy.h"
#include "sim/model/recovery.h"

/* A share of failed calls. Policies whose giving up differs by less rank as if it were the same. */
#define GIVING_UP_THAT_MATTERS 1e-4

typedef struct {
    const Policy *policies;
    size_t policy_count;
    const Scenario *scenarios;
    size_t scenario_count;
    uint64_t trials;
    Calls calls;
    Recovery remainders[MOST_SCENARIOS]; /* with an availability; set by comparison_check */
    Evaluation *scores;                  /* set by comparison_run */
} Comparison;

/* Refuses a policy that stalls and, unless forced, more than about an hour of work. */
bool comparison_check(Comparison *comparison, bool force, Error *error);

void comparison_run(Comparison *comparison, const Execution *execution);
void comparison_free(Comparison *comparison);

/* The scenario's outages, as the calls meet them. */
const Recovery *comparison_recovery(const Comparison *comparison, size_t scenario);

const Evaluation *comparison_score(const Comparison *comparison, size_t scenario, size_t policy);

/* The share of failed calls that the policy gives up on, in its worst scenario. */
double comparison_most_giving_up(const Comparison *comparison, size_t policy);

/* The scenario in which the policies give up most. */
size_t comparison_hardest(const Comparison *comparison);

/*
 * Whether its mean is lower, beyond noise, than that of every policy that gives up as seldom. It is
 * not if another gives up less, or if it leads only because all the others give up more.
 */
bool comparison_is_lowest(const Comparison *comparison, size_t scenario, Metric metric,
                          size_t policy);

/* The policy that is lowest in the most scenarios, and in how many; that may be none. */
typedef struct {
    size_t policy, wins;
} Leader;

Leader comparison_leader(const Comparison *comparison, Metric metric);

/* Fills `order` with the policies, best first, with no regard for noise. */
void comparison_rank(const Comparison *comparison, size_t scenario, Metric metric, size_t *order);

#endif
