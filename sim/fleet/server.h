/*
 * Workers with exponential service times behind a FIFO queue, and callers who time out.
 *
 * Calls are numbered as they are accepted. They start and they time out in that order, so each of
 * the two is one counter, and a call that has timed out takes no memory. Service has no memory
 * either: the next completion comes at the busy workers' joint rate, to any one of them.
 */
#ifndef SIM_FLEET_SERVER_H
#define SIM_FLEET_SERVER_H

#include "sim/fleet/retrier.h"

typedef struct {
    uint64_t workers, queue; /* waiting places, besides those in service */
    double service_ns;       /* the mean */
    uint64_t timeout_ns;     /* from the call; below 2^63 */
    bool cancels;            /* a call whose client leaves */
    Random random;
    uint64_t completion_ns, expiry_ns; /* the next of each; UINT64_MAX for none, as at the start */

    /* The rest start at zero. */
    uint64_t accepted, started, expired; /* counts of calls, and so the next one's number */
    uint64_t cancelled_waiting;          /* of those from `started` on */
    Client *callers;  /* a ring of those from `expired` on, due at their timeouts */
    uint32_t *places; /* if it cancels, a like ring of started calls' places in `in_service` */
    uint64_t ring_size;
    uint64_t *in_service; /* the calls' numbers */
    size_t busy, in_service_capacity;
} Server;

void server_free(Server *server);

/* False if the queue is full. */
bool server_accept(Server *server, const Client *client, uint64_t now_ns);

/* Finishes a call at completion_ns. False if its client had left. */
bool server_complete(Server *server, Client *client);

/*
 * The client of this call leaves, as that of call `expired` must at expiry_ns. The call keeps its
 * place, unless it is cancelled. False if it has been answered.
 */
bool server_abandon(Server *server, uint64_t call, uint64_t now_ns, Client *client);

#endif
