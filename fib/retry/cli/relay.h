/* One of the command's outputs on its way through us, to be searched or held back. */
#ifndef FIB_RETRY_CLI_RELAY_H
#define FIB_RETRY_CLI_RELAY_H

#include "fib/retry/cli/channel.h"

#include <regex.h>

/* A match of up to half this many bytes is always found, however the output was cut into reads. */
enum { RELAY_WINDOW = 1 << 17, NOWHERE = -1 };

typedef struct {
    Channel channel;        /* its outer descriptor may be NOWHERE */
    bool holds;             /* keeps the output in the spool, for relay_release */
    const regex_t *pattern; /* may be NULL */
    bool has_matched;
    off_t received, passed; /* bytes; those between are in the spool, then at the window's end */
    bool starts_line;       /* the window does */
    size_t length;
    char window[RELAY_WINDOW];
} Relay;

/* Starts an attempt. With nothing to hold or search, the command simply inherits `stream`. */
bool relay_begin(Relay *relay, int stream, bool holds, const regex_t *pattern, Error *error);

/* What to wait for before the next step. The descriptor is -1 if there is nothing left to do. */
struct pollfd relay_interest(const Relay *relay);

/* Moves some output without blocking. If the spool fails, call relay_release before the next. */
bool relay_step(Relay *relay, Error *error);

/* Whether the pattern matches the output so far, whose last line may be whole or not. */
bool relay_search(Relay *relay, bool is_whole);

/* Has further steps pass what was held, and what follows it, on to `stream`. */
void relay_release(Relay *relay, int stream);

/* Drops what is left. A writer then meets a closed pipe. */
void relay_end(Relay *relay);

#endif
