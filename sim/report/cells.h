/* Table cells that several reports have. */
#ifndef SIM_REPORT_CELLS_H
#define SIM_REPORT_CELLS_H

#include "common/table.h"
#include "sim/engine/moments.h"

/* Three cells: mean, ci_low and ci_high. */
void cells_estimate(Table *table, const Estimate *estimate);

#endif
