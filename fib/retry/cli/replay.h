/* Gives every attempt the same input from one descriptor, and takes only what the command reads. */
#ifndef FIB_RETRY_CLI_REPLAY_H
#define FIB_RETRY_CLI_REPLAY_H

#include "fib/retry/cli/channel.h"

typedef struct {
    Channel channel; /* its spool has what was taken; a file needs no pipe and no spool */
    bool is_socket;
    off_t start; /* where a file stood at first; -1 for a pipe or socket */

    /* The current attempt. */
    off_t position;  /* bytes of the input that have been fed, not counting those lent */
    int lent;        /* bytes that have been fed, and are still in the source */
    bool is_drained; /* the command has read all that was fed */
} Replay;

/* Starts an attempt. */
bool replay_begin(Replay *replay, Error *error);

/* What to wait for, besides SIGIO, before the next step. The descriptor is -1 for nothing. */
struct pollfd replay_interest(const Replay *replay);

/* Moves some input without blocking. False if it cannot be read; the pipe then stays open. */
bool replay_step(Replay *replay, bool keeps_copy, Error *error);

/* Takes from the source what the command has read by now. */
void replay_settle(Replay *replay, bool keeps_copy);

#endif
