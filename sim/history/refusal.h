/* What to say when a file's columns give no reading. Each function is false with an error. */
#ifndef SIM_HISTORY_REFUSAL_H
#define SIM_HISTORY_REFUSAL_H

#include "sim/history/layout.h"

/* The cause, the columns with a sample of each, and the remedy. */
bool refuse_columns(const Layout *layout, const char *cause, const char *remedy, Error *error);

/* Quotes a cell that looks like a time but cannot be read. True if no column is like that. */
bool refuse_unreadable_time(const Layout *layout, Error *error);

/* The columns are the hours, minutes and so on of one duration. */
bool refuse_parts(const Layout *layout, const ColumnList *parts, Error *error);

/* No column holds durations, a start and an end, or states. */
bool refuse_without_evidence(const Layout *layout, Error *error);

#endif
