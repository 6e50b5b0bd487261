/* Turns a monitor's probes into outages. */
#ifndef SIM_HISTORY_PROBES_H
#define SIM_HISTORY_PROBES_H

#include "sim/history/history.h"

typedef struct {
    double time; /* in seconds, from any origin */
    uint32_t line;
    int16_t fold;    /* minutes to add if it is in the second pass of a repeated hour, or 0 */
    uint8_t state;   /* up, down or paused */
    bool is_overdue; /* it was logged when the next probe was sent */
} Probe;

typedef struct {
    GPtrArray *targets; /* an array of Probe for each, in the order of the file */
    bool has_zone, lists_changes;
} ProbeLog;

/*
 * Appends the outages to `seconds`, and fills in the history's `probes` and its skipped outages.
 * Refuses a log whose clock goes back, or whose targets seem to have run together.
 */
bool probes_find_outages(const ProbeLog *log, GArray *seconds, History *history, Error *error);

#endif
