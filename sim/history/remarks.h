/* What a user should be told about a history that was read. */
#ifndef SIM_HISTORY_REMARKS_H
#define SIM_HISTORY_REMARKS_H

#include "sim/history/history.h"

void skipped_add(SkippedRows *skipped, size_t line);

/* For any reason. A probe is not skipped for being good, and an open outage counts once. */
size_t skipped_total(const History *history);

/* Appends the share of probes that were up and what the log misses, if it is a probe log. */
bool remark_on_probes(GString *out, const History *history);

/* Appends "2 still open (lines 4, 9), 1 unreadable (line 7)", or nothing. */
void remark_on_skipped(GString *out, const SkippedRows skipped[SKIP_REASONS], bool counts_records);

/* Appends a clause if a few huge outages dominate the mean, and returns whether it did. */
bool remark_on_giants(GString *out, const History *history);

#endif
