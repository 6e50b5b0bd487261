/* What a finished study says: how its stacks rank, and what would prevent a collapse. */
#ifndef SIM_TRAFFIC_JUDGEMENT_H
#define SIM_TRAFFIC_JUDGEMENT_H

#include "sim/traffic/study.h"

typedef uint32_t Set; /* of stacks or faults, a bit for each */

/* The faults under which a stack collapses in any run. */
Set traffic_collapses(const TrafficStudy *study, size_t stack);

/* The first stack that collapses under some fault, or else the last. */
size_t traffic_first_collapse(const TrafficStudy *study);

/* Whether it loses over half of what it should get through, before the fault has begun. */
bool traffic_fails_already(const TrafficCase *traffic_case);

/* The stacks under these faults, the best first: by collapses, then by requests lost. */
void traffic_rank(const TrafficStudy *study, Set faults, size_t *order);

/* How many more requests stack `a` loses than `b`; 0 if that is negligible or may be chance. */
double traffic_lost_over(const TrafficStudy *study, size_t fault, size_t a, size_t b);

/* The best stack, and those that are level with it. */
Set traffic_leaders(const TrafficStudy *study, size_t fault);

/* Finds two stacks that are the same, but that one has Fibonacci delays where the other doubles. */
bool traffic_find_rivals(const TrafficStudy *study, size_t *fibonacci, size_t *doubling);

/*
 * Tries the usual remedies one at a time on the first stack that collapses, under the faults where
 * it does. They are the stacks of `remedies`, which has no faults if nothing collapses.
 */
bool traffic_try_remedies(const TrafficStudy *study, const Execution *execution,
                          TrafficStudy *remedies, Error *error);

#endif
