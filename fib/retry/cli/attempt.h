/* One run of the command. */
#ifndef FIB_RETRY_CLI_ATTEMPT_H
#define FIB_RETRY_CLI_ATTEMPT_H

#include "fib/retry/cli/replay.h"
#include "fib/retry/cli/signals.h"

typedef struct {
    int status;        /* as a shell would report it */
    int signal;        /* the one that killed it, or 0 */
    int start_failure; /* the errno that kept it from starting, or 0 */
} Ending;

/* Runs it to its end, feeding it input and signals. False is a failure of ours, not of its own. */
bool attempt_run(char *const *command, Replay *replay, Signals *signals, Ending *ending,
                 Error *error);

#endif
