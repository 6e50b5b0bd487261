/* CSV as a source of rows, split at the delimiter that dialect.c finds. */
#ifndef SIM_HISTORY_CSV_ROWS_H
#define SIM_HISTORY_CSV_ROWS_H

#include "sim/history/rows.h"

/* A RowSource's `each`. It leaves out Excel's "sep=" line. */
bool csv_rows_each(const RowSource *source, RowReader *reader, void *context, Error *error);

/* Refuses too many rows after the first `lines_before`, far sooner than parsing would. */
bool csv_rows_check_count(const Document *document, size_t lines_before, Error *error);

#endif
