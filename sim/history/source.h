/* A file's bytes, which can be read more than once. A regular file stays on the disk. */
#ifndef SIM_HISTORY_SOURCE_H
#define SIM_HISTORY_SOURCE_H

#include "common/error.h"
#include "common/macros.h"

#include <glib.h>

#include <sys/types.h>

typedef struct {
    const char *bytes; /* NULL if they are in `file`, from `origin` on */
    size_t length;
    int file;
    off_t origin;
    GString *piped;
} Source;

/* "-" is standard input. Close it whatever the result. */
bool source_open(Source *source, const char *path, Error *error);
void source_close(Source *source);

/* Fails past MOST_BYTES. */
bool source_check_size(size_t length, Error *error);

/* Copies `*length` bytes, or lowers that to what is left after `offset`. */
bool source_read(const Source *source, size_t offset, char *buffer, size_t *length, Error *error);

#endif
