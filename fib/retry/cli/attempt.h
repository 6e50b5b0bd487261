/* One run of the command. */
#ifndef FIB_RETRY_CLI_ATTEMPT_H
#define FIB_RETRY_CLI_ATTEMPT_H

#include "fib/retry/cli/descendants.h"
#include "fib/retry/cli/relay.h"
#include "fib/retry/cli/replay.h"
#include "fib/retry/cli/signals.h"

#include <stdint.h>

enum { TIMED_OUT = 124 }; /* the status that timeout(1) gives */

/* What all the attempts share. */
typedef struct {
    char *const *command; /* NULL-terminated */
    bool holds_output;
    const regex_t *pattern; /* to look for in the output; may be NULL */
    Signals *signals;
    Descendants descendants;
    Replay input;
    Relay outputs[2]; /* stdout and stderr */
} Runner;

typedef struct {
    int status;        /* as a shell would report it */
    int signal;        /* the one that killed it, or 0 */
    int start_failure; /* the errno that kept it from starting, or 0 */
    bool timed_out, matched;
} Ending;

/*
 * Runs it to its end, feeding it input and signals, or ends it and all that it started at
 * `due_ns`, which may be FIBRETRY_NEVER. False is a failure of ours, not of its own.
 */
bool attempt_run(Runner *runner, int64_t due_ns, Ending *ending, Error *error);

/* Passes on the stdout that was held, if any, to this stream of ours. */
bool attempt_release_output(Runner *runner, int stream, Error *error);

#endif
