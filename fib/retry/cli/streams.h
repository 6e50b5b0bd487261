/* All that flows to and from the command, from one attempt to the next. */
#ifndef FIB_RETRY_CLI_STREAMS_H
#define FIB_RETRY_CLI_STREAMS_H

#include "fib/retry/cli/relay.h"
#include "fib/retry/cli/replay.h"
#include "fib/retry/cli/signals.h"

enum { MOST_DESCRIPTORS = 1024 };

/* The caller sets the first five fields, and zeroes the rest. */
typedef struct {
    Signals signals;
    const regex_t *pattern; /* to look for in the output; may be NULL */
    bool must_hold;         /* stdout, even where it would stream by default */
    bool must_stream;
    bool quiet;

    Replay inputs[MOST_DESCRIPTORS];
    size_t input_count;
    Relay outputs[2];              /* stdout and stderr */
    Channel *at[MOST_DESCRIPTORS]; /* by the command's descriptor; two can share a pipe */

    bool is_last;      /* no attempt can follow this one */
    Error obstacle;    /* why not, if the streams are the cause */
    bool is_cut_short; /* a signal ended the wait for a retry, or for a slow reader */
    int64_t held_since_ns, moved_ns;
    bool has_told_of_holding;
} Streams;

/* Finds the inputs that we inherited. */
void streams_open(Streams *streams);

/* Makes an attempt's pipes. */
bool streams_begin(Streams *streams, bool is_last, Error *error);

/* After fork: the child puts its ends in place, and the parent closes them. */
bool streams_connect(const Streams *streams);
void streams_close_far_ends(Streams *streams);

/* Waits for something to do, until `due_ns` at most, and does it. That includes signals. */
bool streams_step(Streams *streams, int64_t due_ns, Error *error);

/* Once the command has exited, takes what it left in its pipes. */
bool streams_drain(Streams *streams, Error *error);

/*
 * Ends an attempt. Its held stdout goes to `stream`, which is stdout for the last attempt alone.
 * A process of ours goes on serving any that the command left behind.
 */
bool streams_finish(Streams *streams, int stream, Error *error);

#endif
