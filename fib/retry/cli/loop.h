/* Attempts and waits, in turn. */
#ifndef FIB_RETRY_CLI_LOOP_H
#define FIB_RETRY_CLI_LOOP_H

#include "fib/retry/cli/streams.h"
#include "fib/retry/fibretry.h"

enum { LAST_CODE = 255 };

/* A list of exit statuses. */
typedef struct {
    bool is_given;
    bool listed[LAST_CODE + 1];
} Codes;

/* How an attempt ended. */
typedef struct {
    int status;        /* as a shell would report it */
    int signal;        /* the one that killed it, or 0 */
    int start_failure; /* the errno that kept it from starting, or 0 */
    bool timed_out;
} Ending;

typedef struct {
    char *const *command; /* NULL-terminated */
    Streams streams;
    fibretry_policy policy;
    uint64_t seed;
    Codes on, not_on;

    uint64_t attempt; /* the latest, from 1 */
    Ending ending;    /* of that attempt */
    fibretry_request request;
    uint64_t random[2];
} RetryLoop;

/* The caller sets the first group of fields. False is a failure of ours, not of the command. */
bool retry_loop_run(RetryLoop *loop, Error *error);

#endif
