/* A text as a source of rows, in each of the three formats. Free it whatever the result. */
#ifndef SIM_HISTORY_ROWS_FORMATS_H
#define SIM_HISTORY_ROWS_FORMATS_H

#include "sim/history/rows/rows.h"

/* Split at the comma, semicolon, tab or bar that suits the text, or as its "sep=" line says. */
RowSource csv_split(const Text *text);

/* Each whole line as one cell. */
RowSource csv_lines(const Text *text);

/* Refuses too many rows after the first `lines_before`, far sooner than parsing would. */
bool csv_check_count(const Text *text, size_t lines_before, Error *error);

/*
 * The named groups of `pattern` become columns. If it is NULL, a built-in format is tried, and
 * `source` stays as it was if none suits the text.
 */
bool lines_rows(RowSource *source, const Text *text, const char *pattern, Error *error);

/* Whether it begins as JSON does, and not as a log's [2025-01-14] or [1736845500.5] up. */
bool json_text_suits(const Text *text);

/* A row for each record, and a column for each field. `records` says where they are, or is NULL. */
bool json_rows(RowSource *source, const Text *text, const char *records, Error *error);

#endif
