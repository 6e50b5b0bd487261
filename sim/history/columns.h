/* Chooses the columns that give an outage's length, and those that select rows. */
#ifndef SIM_HISTORY_COLUMNS_H
#define SIM_HISTORY_COLUMNS_H

#include "sim/history/plan.h"

bool columns_choose(Choice *choice, const Layout *layout, Error *error);

#endif
