/* A pipe between us and the command, and its spool: a temporary file that has no name. */
#ifndef FIB_RETRY_CLI_CHANNEL_H
#define FIB_RETRY_CLI_CHANNEL_H

#include "common/error.h"

#include <poll.h>
#include <sys/types.h>

typedef struct {
    int outer;     /* the inherited descriptor that the bytes come from, or go to */
    int near, far; /* our end of the pipe and the command's, or -1 */
    bool ended;    /* no more bytes will come */
    int spool;     /* -1 until the first bytes come */
    off_t spooled; /* bytes */
    int failure;   /* the errno that kept the spool from growing, or 0 */
} Channel;

#define CHANNEL_ON(stream) ((Channel){.outer = (stream), .near = -1, .far = -1, .spool = -1})

bool channel_open(Channel *channel, bool is_input, Error *error);
void channel_close(Channel *channel);

/* $TMPDIR, or /tmp. */
const char *spool_folder(void);

/* On failure, the spool keeps what it had. */
void spool_append(Channel *channel, const char *bytes, size_t length);
void spool_clear(Channel *channel);

/* How many bytes can be read from a pipe or socket now. Either end of a pipe will do. */
int bytes_waiting(int descriptor);

#endif
