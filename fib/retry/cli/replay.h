/* Gives every attempt the same standard input, from its start. */
#ifndef FIB_RETRY_CLI_REPLAY_H
#define FIB_RETRY_CLI_REPLAY_H

#include "common/error.h"
#include "fib/retry/cli/spool.h"

#include <poll.h>

typedef enum {
    REPLAY_PASS,   /* a terminal, or nothing readable: the command inherits it */
    REPLAY_REWIND, /* a file: inherited too, and wound back for each attempt */
    REPLAY_SPOOL   /* a pipe or socket: copied as the command takes it */
} ReplayMode;

typedef struct {
    ReplayMode mode;
    off_t start; /* where a file stood at first */
    Spool spool;
    bool ended; /* standard input has no more */

    /* The current attempt. */
    int feed;    /* our end of its pipe, or -1 */
    off_t taken; /* bytes that have passed into the chunk */
    size_t sent, length;
    char chunk[1 << 16];
} Replay;

void replay_open(Replay *replay);

/* Starts an attempt. `*source` is its standard input: if that is not ours, the caller closes it. */
bool replay_begin(Replay *replay, int *source, Error *error);

/* What to wait for before the next step. The descriptor is -1 if there is nothing left to do. */
struct pollfd replay_interest(const Replay *replay);

/* Moves up to one chunk. False if the attempt cannot have all its input; its pipe stays open. */
bool replay_step(Replay *replay, Error *error);

/* Ends the attempt's input. */
void replay_end(Replay *replay);

#endif
