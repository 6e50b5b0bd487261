/* What a finished study says: how its policies rank, the harm that they do, and why. */
#ifndef SIM_FLEET_JUDGEMENT_H
#define SIM_FLEET_JUDGEMENT_H

#include "sim/fleet/study.h"

/* The share of the first clients that a policy may lose, and still work. */
#define TOLERATED_LOSS 0.01

typedef struct {
    const FleetCase *order[MOST_POLICIES]; /* the best first */
    const FleetCase *winner;               /* the first that works; NULL if none does */
    const FleetCase *tied;                 /* with the winner, as far as the runs tell; or NULL */
    const FleetCase *quickest;             /* under contention, of those that lose the fewest */
} Ranking;

Ranking fleet_rank(const Fleet *fleet, size_t group);

/* The group in which the fewest policies work; of several such, the first with most clients. */
size_t fleet_hardest_group(const Fleet *fleet);

typedef enum { HARM_COLLAPSE, HARM_HERD, HARM_GIVING_UP, HARM_COUNT } Harm;

/* The share of runs that collapse, a herd's peak load, or the share that give up; 0 for none. */
double fleet_harm(const FleetCase *fleet_case, Harm harm);

/* Troubles that come from the service's settings. Each figure is 0 if it has no such trouble. */
typedef struct {
    double arrival_load;   /* over capacity, where arrivals alone fill it */
    double tight_timeout;  /* one that many calls would pass even with no queue */
    bool collapses;        /* under some policy */
    double safe_queue;     /* a shorter one, which those policies' timeouts would outlast */
    double needed_horizon; /* a longer one, which could tell a collapse from a backlog */
} Diagnosis;

Diagnosis fleet_diagnose(const Fleet *fleet);

#endif
