/* Sets of a comparison's scenarios, and how a sentence speaks of them. */
#ifndef SIM_COMMANDS_SCENARIO_SET_H
#define SIM_COMMANDS_SCENARIO_SET_H

#include "sim/compare/comparison.h"

/* Bit s stands for scenario s. */
typedef uint64_t Scenarios;

size_t scenarios_count(Scenarios set);

/* Where the policy has the lowest mean. */
Scenarios scenarios_won(const Comparison *comparison, Metric metric, size_t policy);

/* The policy that has it in the most scenarios. */
size_t scenarios_leader(const Comparison *comparison, Metric metric);

/* Appends its label, in quotes. */
void scenarios_add_policy(GString *out, const Comparison *comparison, size_t policy);

/* Where a beats b. */
Scenarios scenarios_beaten(const Comparison *comparison, Metric metric, size_t a, size_t b);

/* Appends " on all 6 kinds of outage" or the like; nothing if there is only one. */
void scenarios_add_where(GString *out, const Comparison *comparison, Scenarios set);

/* "2.1 to 5.8 times": the range of a's mean over b's. */
void scenarios_add_ratios(GString *out, const Comparison *comparison, Scenarios set, Metric metric,
                          size_t a, size_t b);

#endif
