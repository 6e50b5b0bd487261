/* Attempts and waits, in turn. */
#ifndef FIB_RETRY_CLI_LOOP_H
#define FIB_RETRY_CLI_LOOP_H

#include "fib/retry/cli/attempt.h"
#include "fib/retry/cli/codes.h"
#include "fib/retry/fibretry.h"

typedef struct {
    Runner runner;
    fibretry_backoff backoff;
    Codes on, not_on;
    double timeout, max_time; /* in seconds; 0 for none */
    bool quiet;
} RetryLoop;

/* `*last` is how the last attempt ended, or the signal that ended a wait. */
bool retry_loop_run(RetryLoop *loop, Ending *last, Error *error);

#endif
