/* Finds where a JSON document keeps its records. */
#ifndef SIM_HISTORY_JSON_RECORDS_H
#define SIM_HISTORY_JSON_RECORDS_H

#include "common/error.h"

#include <jansson.h>

enum { MOST_PATH_KEYS = 8 };

/* The keys that lead to the records, through any arrays on the way. None for the top level. */
typedef struct {
    const char *keys[MOST_PATH_KEYS]; /* they last as long as the document */
    size_t count;
    char text[160]; /* "data.incidents", or "." */
    bool is_keyed;  /* the records are the values of an object */
} JsonPath;

/* `asked` is the end of a path's text, or NULL to choose. Fails if the choice is unclear. */
bool json_find_records(JsonPath *path, json_t *root, const char *asked, Error *error);

#endif
