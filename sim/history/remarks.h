/* What a user should be told about a history that was read. */
#ifndef SIM_HISTORY_REMARKS_H
#define SIM_HISTORY_REMARKS_H

#include "sim/history/history.h"

void skipped_add(SkippedRows *skipped, size_t line);

/* For any reason. A probe is not skipped for being good, and an open outage counts once. */
size_t skipped_total(const History *history);

/* The probes that were up, the rows that were skipped, and huge outages: a clause for each. */
GStrv remarks_make(const History *history);

/* Appends "2 still open (lines 4, 9), 1 unreadable (line 7)", or nothing. */
void remark_on_skipped(GString *out, const History *history);

/* Appends a clause if a few huge outages dominate the mean, and returns whether it did. */
bool remark_on_giants(GString *out, const History *history);

#endif
