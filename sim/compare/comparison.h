/* Every policy in every scenario, sampled and exact, and how they rank. */
#ifndef SIM_COMPARE_COMPARISON_H
#define SIM_COMPARE_COMPARISON_H

#include "common/policy.h"
#include "sim/client/evaluate.h"
#include "sim/model/scenario.h"

typedef struct {
    const Policy *policies;
    size_t policy_count;
    const Scenario *scenarios;
    size_t scenario_count;
    uint64_t trials;
    Evaluation *scores; /* set by comparison_run */
} Comparison;

/* Refuses a policy that stalls and, unless forced, more than about an hour of single steps. */
bool comparison_check(const Comparison *comparison, bool force, Error *error);

bool comparison_run(Comparison *comparison, const Execution *execution, Error *error);
void comparison_free(Comparison *comparison);

const Evaluation *comparison_score(const Comparison *comparison, size_t scenario, size_t policy);

bool comparison_has_giving_up(const Comparison *comparison);

/* Whether policy `a` gives up less than `b` or, as often, has a mean that is lower beyond noise. */
bool comparison_beats(const Comparison *comparison, size_t scenario, Metric metric, size_t a,
                      size_t b);

/* The policy that beats all the others, or policy_count if none does. */
size_t comparison_winner(const Comparison *comparison, size_t scenario, Metric metric);

/* Fills `order` with the policies, best first, with no regard for noise. */
void comparison_rank(const Comparison *comparison, size_t scenario, Metric metric, size_t *order);

#endif
