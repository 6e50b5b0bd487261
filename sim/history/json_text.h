/* A document's JSON values, one after another: one in a JSON file, and one a line in JSON Lines. */
#ifndef SIM_HISTORY_JSON_TEXT_H
#define SIM_HISTORY_JSON_TEXT_H

#include "sim/history/encoding.h"

#include <jansson.h>

enum { MOST_JSON_BYTES = 64 << 20, MOST_JSON_DEPTH = 100 };

typedef struct {
    GString *text;
    size_t at, line; /* of the next value */
} JsonText;

/* Refuses a document past the limits before any of it is parsed. Free `text` whatever the result.
 */
bool json_text_open(JsonText *json, const Document *document, Error *error);

bool json_text_is_over(const JsonText *json);

/* The caller releases the value. NULL on an error, which names its line and column. */
json_t *json_text_next(JsonText *json, Error *error);

#endif
