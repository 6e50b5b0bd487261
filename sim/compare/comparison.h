/* Every policy in every scenario, sampled and exact, and how they rank. */
#ifndef SIM_COMPARE_COMPARISON_H
#define SIM_COMPARE_COMPARISON_H

#include "common/policy.h"
#include "sim/client/exact.h"
#include "sim/client/monte_carlo.h"
#include "sim/model/scenario.h"

enum { MOST_POLICIES = 64, MOST_SCENARIOS = 64 };

typedef struct {
    Sampled sampled;
    Means exact;
} Score;

typedef struct {
    const Policy *policies;
    size_t policy_count;
    const Scenario *scenarios;
    size_t scenario_count;
    uint64_t trials;
    Score *scores; /* set by comparison_run */
} Comparison;

/* Refuses a policy that stalls and, unless forced, more than about an hour of single steps. */
bool comparison_check(const Comparison *comparison, bool force, Error *error);

bool comparison_run(Comparison *comparison, const Execution *execution, Error *error);
void comparison_free(Comparison *comparison);

const Score *comparison_score(const Comparison *comparison, size_t scenario, size_t policy);

bool comparison_has_giving_up(const Comparison *comparison);

/* The exact mean if there is one, else the sampled one. */
double score_mean(const Score *score, Metric metric);
double score_gave_up(const Score *score);

/* Whether policy `a` gives up less than `b` or, as often, has a mean that is lower beyond noise. */
bool comparison_beats(const Comparison *comparison, size_t scenario, Metric metric, size_t a,
                      size_t b);

/* The policy that beats all the others, or policy_count if none does. */
size_t comparison_winner(const Comparison *comparison, size_t scenario, Metric metric);

/* Fills `order` with the policies, best first, with no regard for noise. */
void comparison_rank(const Comparison *comparison, size_t scenario, Metric metric, size_t *order);

#endif
