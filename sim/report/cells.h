/* Table cells that several reports have. */
#ifndef SIM_REPORT_CELLS_H
#define SIM_REPORT_CELLS_H

#include "common/moments.h"
#include "common/table.h"

/* Three cells: mean, ci_low and ci_high. */
void cells_estimate(Table *table, const Estimate *estimate);

#endif
