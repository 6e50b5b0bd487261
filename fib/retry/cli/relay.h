/* One of the command's outputs on its way through us, to be searched or held back. */
#ifndef FIB_RETRY_CLI_RELAY_H
#define FIB_RETRY_CLI_RELAY_H

#include "common/error.h"
#include "fib/retry/cli/spool.h"

#include <poll.h>
#include <regex.h>
#include <stdint.h>

/* A match of up to half this many bytes is always found, however the output was cut into reads. */
enum { RELAY_WINDOW = 1 << 17 };

typedef struct {
    int to;                 /* our own stream */
    bool holds;             /* keeps the output in the spool, for relay_release */
    const regex_t *pattern; /* may be NULL */

    int from;          /* our end of its pipe, or -1 */
    uint64_t received; /* bytes */
    bool has_matched;
    bool starts_line; /* the window does */
    Spool spool;
    size_t sent, length; /* of the window; what lies between is not yet passed on */
    char window[RELAY_WINDOW + 1];
} Relay;

/* Starts an attempt. `*sink` is the command's stream: if that is not `to`, the caller closes it. */
bool relay_begin(Relay *relay, int to, bool holds, const regex_t *pattern, int *sink, Error *error);

/* What to wait for before the next step. The descriptor is -1 if there is nothing left to do. */
struct pollfd relay_interest(const Relay *relay);

/* Moves some output without blocking. False if it can be neither passed on nor kept. */
bool relay_step(Relay *relay, Error *error);

void relay_stop_reading(Relay *relay);

/* Stops altogether, and returns whether the pattern matched. */
bool relay_end(Relay *relay);

/* After that, has further steps pass what was held on to `stream`. */
void relay_release(Relay *relay, int stream);

/* Whether nobody reads this stream of ours any more. */
bool stream_is_closed(int stream);

#endif
