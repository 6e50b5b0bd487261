/* Delimited text as a source of rows, in memory that does not grow with the file. */
#ifndef SIM_HISTORY_ROWS_CSV_H
#define SIM_HISTORY_ROWS_CSV_H

#include "sim/history/rows/rows.h"

/* Split at the comma, semicolon, tab or bar that suits the text, or as its "sep=" line says. */
RowSource csv_split(const Text *text);

/* Each whole line as one cell. */
RowSource csv_lines(const Text *text);

/* Refuses too many rows after the first `lines_before`, far sooner than parsing would. */
bool csv_check_count(const Text *text, size_t lines_before, Error *error);

#endif
