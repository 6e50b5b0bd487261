/* Finds a document's delimiter, and keeps its first rows for a closer look. */
#ifndef SIM_HISTORY_DIALECT_H
#define SIM_HISTORY_DIALECT_H

#include "sim/history/rows.h"

enum { PREVIEW_ROWS = 1000 };

typedef struct {
    char delimiter;
    size_t count, bytes;
    Row rows[PREVIEW_ROWS]; /* without Excel's sep= line */
    void *storage[PREVIEW_ROWS];
} Preview;

/* On success the preview has a row at least. Free it whatever the result. */
bool dialect_preview(Preview *preview, const Document *document, Error *error);
void preview_free(Preview *preview);

#endif
