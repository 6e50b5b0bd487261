/* Lines of a log as a source of rows. A line that the pattern does not match is no row. */
#ifndef SIM_HISTORY_ROWS_LINES_H
#define SIM_HISTORY_ROWS_LINES_H

#include "sim/history/rows/rows.h"

/*
 * The named groups of `pattern` become columns. If it is NULL, a built-in format is tried, and
 * `source` stays as it was if none suits the text.
 */
bool lines_rows(RowSource *source, const Text *text, const char *pattern, Error *error);

#endif
