/* Every policy in every scenario, sampled and exact, and how they rank. */
#ifndef SIM_COMPARE_COMPARISON_H
#define SIM_COMPARE_COMPARISON_H

#include "sim/client/evaluate.h"
#include "sim/model/policy.h"
#include "sim/model/scenario.h"

/* A share of calls. Policies whose giving up differs by less rank as if it were the same. */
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

bool comparison_has_giving_up(const Comparison *comparison);

/* By enough to matter, and beyond noise. */
bool comparison_gives_up_less(const Comparison *comparison, size_t scenario, size_t a, size_t b);

/* Whether policy `a` gives up less than `b` or, as often, has a mean that is lower beyond noise. */
bool comparison_beats(const Comparison *comparison, size_t scenario, Metric metric, size_t a,
                      size_t b);

/* The policy that beats all the others, or policy_count if none does. */
size_t comparison_winner(const Comparison *comparison, size_t scenario, Metric metric);

/* Whether it is that winner by its mean, and not just because all the others give up more. */
bool comparison_is_lowest(const Comparison *comparison, size_t scenario, Metric metric,
                          size_t policy);

/* Fills `order` with the policies, best first, with no regard for noise. */
void comparison_rank(const Comparison *comparison, size_t scenario, Metric metric, size_t *order);

#endif
