/* What a finished study says: how its stacks rank, and what would prevent a collapse. */
#ifndef SIM_TRAFFIC_JUDGEMENT_H
#define SIM_TRAFFIC_JUDGEMENT_H

#include "sim/traffic/study.h"

/* In any run. */
static inline bool traffic_collapses(const TrafficCase *traffic_case)
{
    return traffic_case->metrics[TRAFFIC_COLLAPSED].mean > 0;
}

/* Whether it loses over half of what it should get through, before the fault has begun. */
bool traffic_fails_already(const TrafficCase *traffic_case);

/* The stacks under one fault, the best first: by collapses, then by requests lost. */
void traffic_rank(const TrafficStudy *study, size_t fault, size_t *order);

/* How many more requests stack `a` loses than `b` in a run; 0 if the runs cannot tell them apart.
 */
double traffic_lost_over(const TrafficStudy *study, size_t fault, size_t a, size_t b);

/* A bit for the best stack, and for each that the runs cannot tell from it. */
uint32_t traffic_leaders(const TrafficStudy *study, size_t fault);

/* Finds two stacks that are the same, but that one has Fibonacci delays where the other doubles. */
bool traffic_find_rivals(const TrafficStudy *study, size_t *fibonacci, size_t *doubling);

enum { REMEDY_COUNT = 5 };

/* A stack's usual remedies, one at a time. They are the stacks of a study of their own. */
typedef struct {
    size_t stack;               /* the first that collapses */
    size_t faults[MOST_FAULTS]; /* those under which it does */
    Label names[REMEDY_COUNT];  /* of those that would change it, as a user would make the change */
    TrafficStudy study;         /* with no faults if nothing collapses; free its cases */
} Remedies;

bool traffic_try_remedies(const TrafficStudy *study, const Execution *execution, Remedies *remedies,
                          Error *error);

#endif
