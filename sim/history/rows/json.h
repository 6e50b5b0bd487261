/* JSON as a source of rows: a row for each record, and a column for each field that any has. */
#ifndef SIM_HISTORY_ROWS_JSON_H
#define SIM_HISTORY_ROWS_JSON_H

#include "sim/history/rows/rows.h"

/* `records` says where they are, or is NULL. Free `source` whatever the result. */
bool json_rows(RowSource *source, const Text *text, const char *records, Error *error);

#endif
