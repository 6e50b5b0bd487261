/* JSON as a source of rows: a header of field names, and a row for each record. */
#ifndef SIM_HISTORY_JSON_ROWS_H
#define SIM_HISTORY_JSON_ROWS_H

#include "sim/history/json_table.h"

/*
 * `records` says where they are, or is NULL. The preview's source reads from `table`. Start both
 * from {0}, and free both whatever the result.
 */
bool json_preview(Preview *preview, JsonTable *table, const Document *document, const char *records,
                  Error *error);

#endif
