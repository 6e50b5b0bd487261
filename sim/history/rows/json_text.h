/* A text's JSON values, one after another: one in a JSON file, and one a line in JSON Lines. */
#ifndef SIM_HISTORY_ROWS_JSON_TEXT_H
#define SIM_HISTORY_ROWS_JSON_TEXT_H

#include "sim/history/rows/text.h"

#include <jansson.h>

/* Whether it begins as JSON does, and not as a log's [2025-01-14] or [1736845500.5] up. */
bool json_text_suits(const Text *text);

/*
 * Appends the values to an array, and the line where each starts to `lines`, as size_t. Refuses a
 * text past the limits before any of it is parsed. An error names its line and column.
 */
bool json_text_parse(const Text *text, json_t *values, GArray *lines, Error *error);

#endif
