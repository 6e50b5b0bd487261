/*
 * Workers with exponential service times behind a FIFO queue, and callers who time out.
 *
 * Calls are numbered as they are accepted. They start and they time out in that order, so each of
 * the two is one counter, and a call whose client has left takes no memory. Service has no memory
 * either: the next completion comes at the busy workers' joint rate, to any one of them.
 *
 * A server that cancels holds no call older than the one that times out next. So that call always
 * has a worker, and cancelling never has to reach into the queue.
 */
#ifndef SIM_FLEET_SERVER_H
#define SIM_FLEET_SERVER_H

#include "sim/events/agenda.h"
#include "sim/model/random.h"

typedef struct {
    uint64_t workers, queue; /* waiting places, besides those in service */
    double service_ns;       /* the mean */
    uint64_t timeout_ns;     /* from the call; below 2^63 */
    bool cancels;            /* a call that times out */
    Random random;

    uint64_t accepted, started, expired; /* counts of calls, and so the next one's number */
    Client *callers;  /* a ring of those from `expired` on, due at their timeouts */
    uint32_t *places; /* if it cancels, a like ring of started calls' places in `in_service` */
    uint64_t ring_size;
    uint64_t *in_service; /* the calls' numbers */
    size_t busy, in_service_capacity;
    uint64_t completion_ns, expiry_ns; /* the next of each; UINT64_MAX if there is none */
    bool failed;                       /* memory ran out */
} Server;

/* Set the first six fields, and zero the rest, before this. */
void server_open(Server *server);
void server_free(Server *server);

/* False if the queue is full. */
bool server_accept(Server *server, const Client *client, uint64_t now_ns);

/* Finishes a call at completion_ns. False if its client had timed out. */
bool server_complete(Server *server, Client *client);

/* The client that times out at expiry_ns. Its call keeps its place, unless it is cancelled. */
Client server_expire(Server *server);

#endif
