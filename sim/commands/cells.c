#include "sim/commands/cells.h"

void cells_estimate(Table *table, const Estimate *estimate)
{
    table_number(table, estimate->mean);
    table_number(table, estimate->low);
    table_number(table, estimate->high);
}
