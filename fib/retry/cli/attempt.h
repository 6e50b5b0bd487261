/* One run of the command. */
#ifndef FIB_RETRY_CLI_ATTEMPT_H
#define FIB_RETRY_CLI_ATTEMPT_H

#include "fib/retry/cli/streams.h"

typedef struct {
    int status;        /* as a shell would report it */
    int signal;        /* the one that killed it, or 0 */
    int start_failure; /* the errno that kept it from starting, or 0 */
    bool timed_out;
} Ending;

/*
 * Runs it to its end on streams that have begun, or ends it and all that it started at `due_ns`,
 * which may be FIBRETRY_NEVER. False is a failure of ours, not of its own.
 */
bool attempt_run(char *const *command, Streams *streams, int64_t due_ns, Ending *ending,
                 Error *error);

#endif
