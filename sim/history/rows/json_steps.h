/* The steps from a text to JSON records. */
#ifndef SIM_HISTORY_ROWS_JSON_STEPS_H
#define SIM_HISTORY_ROWS_JSON_STEPS_H

#include "sim/history/rows/rows.h"

#include <jansson.h>

/* May use up the values so far and their lines, so that a long file need not be held whole. */
typedef bool JsonBatch(void *context, json_t *values, GArray *lines);

/*
 * Appends the values to an array, and the line where each starts to `lines`, as size_t. Refuses a
 * text past the limits before any of it is parsed. An error names its line and column.
 */
bool json_text_parse(const Text *text, json_t *values, GArray *lines, JsonBatch *batch,
                     void *context, Error *error);

typedef struct {
    json_t *records; /* an array, or the one record */
    json_t *owner;   /* the item of an outer array that holds them, such as a monitor; or NULL */
} JsonList;

typedef struct {
    char path[160]; /* "data.incidents", or "." */
    GArray *lists;  /* of JsonList: one for each item of an array that the path passes through */
} JsonRecords;

/* `asked` is the end of a path, or NULL to choose. On success, the caller frees `lists`. */
bool json_find_records(JsonRecords *found, json_t *root, const char *asked, Error *error);

/* Whether the fields of an object under this key are the record's own, as under "attributes". */
bool json_is_wrapper(const char *key);

/* A series of a Prometheus query: {"metric": {...}, "values": [[1700000000, "1"], ...]}. */
bool json_is_series(const json_t *record);

#endif
