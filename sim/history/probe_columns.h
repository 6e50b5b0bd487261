/* Chooses a probe log's columns: the time, the state, and what tells its targets apart. */
#ifndef SIM_HISTORY_PROBE_COLUMNS_H
#define SIM_HISTORY_PROBE_COLUMNS_H

#include "sim/history/plan.h"

/*
 * If the file is a probe log, replaces the plans in `choice` with one BY_PROBES, whose start has
 * only its column. Fails if it looks like one, or the options say so, but a column is in doubt.
 */
bool probe_columns_choose(Choice *choice, const Layout *layout, Error *error);

/* A row's state in the chosen column, going by --up if that was given. */
State probe_state(const Layout *layout, const Choice *choice, const Row *row);

#endif
