/* Turns a monitor's probes into outages. */
#ifndef SIM_HISTORY_PROBES_H
#define SIM_HISTORY_PROBES_H

#include "sim/history/history.h"
#include "sim/history/states.h"

typedef struct {
    double time;     /* in seconds, from any origin */
    uint64_t target; /* a hash of its name */
    uint32_t row;    /* of data, from 0 */
    unsigned line : 30;
    unsigned state : 2; /* up, down or paused */
} Probe;

typedef struct {
    ProbeSummary summary;
    size_t outages;
    SkippedRows open;  /* the first probe of each outage that has no end */
    size_t repeats;    /* probes at the same time as their target's last */
    size_t clashes[2]; /* the lines of the first two of those that differ in state, or 0 */
} ProbeFindings;

/* Sorts the probes, and stores each outage's length in `seconds` at its first probe's row. */
bool probes_find_outages(Probe *probes, size_t count, double *seconds, ProbeFindings *found,
                         Error *error);

#endif
