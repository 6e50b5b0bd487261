/* Table cells that several reports have. */
#ifndef SIM_COMMANDS_CELLS_H
#define SIM_COMMANDS_CELLS_H

#include "common/moments.h"
#include "common/report/table.h"

/* Three cells: mean, ci_low and ci_high. */
void cells_estimate(Table *table, const Estimate *estimate);

#endif
