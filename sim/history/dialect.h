/* CSV as a source of rows: dialect.c finds the delimiter, and csv_rows.c splits at it. */
#ifndef SIM_HISTORY_DIALECT_H
#define SIM_HISTORY_DIALECT_H

#include "sim/history/rows.h"

/* On success the preview has a row at least. Free it whatever the result. */
bool dialect_preview(Preview *preview, const Document *document, Error *error);

/* A RowSource's `each`. It leaves out Excel's "sep=" line. */
bool csv_rows_each(const RowSource *source, RowReader *reader, void *context, Error *error);

/* Refuses too many rows after the first `lines_before`, far sooner than parsing would. */
bool csv_rows_check_count(const Document *document, size_t lines_before, Error *error);

#endif
