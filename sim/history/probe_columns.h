/* Chooses a probe log's columns: the time, the state, and what tells its targets apart. */
#ifndef SIM_HISTORY_PROBE_COLUMNS_H
#define SIM_HISTORY_PROBE_COLUMNS_H

#include "sim/history/plan.h"

/*
 * If the file is a probe log, replaces the plans in `choice` with the one that reads it. Fails if
 * it looks like one, or the options say that it is, but a column is in doubt.
 */
bool probe_columns_choose(Choice *choice, const Layout *layout, const HistoryOptions *options,
                          Error *error);

/* A cell's state, going by --up if that was given. */
State probe_state(Span cell, Notation notation, const HistoryOptions *options);

#endif
