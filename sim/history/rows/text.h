/* A file's text, which can be read more than once. A regular file in UTF-8 stays on the disk. */
#ifndef SIM_HISTORY_ROWS_TEXT_H
#define SIM_HISTORY_ROWS_TEXT_H

#include "common/error.h"

#include <glib.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    long start; /* past any byte-order mark */
    size_t length;
    GString *memory; /* what `file` reads, if the text came from a pipe or was converted */
    char head[4096]; /* the first bytes, with a terminator */
} Text;

/*
 * Takes over `file`, which is NULL if it failed to open. A byte-order mark names the encoding, or
 * else `encoding` does, or it is UTF-8. Refuses workbooks, archives and other binary data, and more
 * than `most_mib` MiB. Close the text whatever the result.
 */
bool text_open(Text *text, FILE *file, const char *encoding, size_t most_mib, Error *error);
void text_close(Text *text);

/* A terminator follows the bytes. Returns false to stop, with or without an error. */
typedef bool PieceReader(void *context, const char *bytes, size_t length, Error *error);

/* From the top. The bytes may be invalid. False if it was stopped, or failed. */
bool text_each_piece(const Text *text, PieceReader *reader, void *context, Error *error);

#endif
