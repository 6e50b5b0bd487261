#include "sim/fleet/server.h"

#include "common/array.h"
#include "sim/model/recovery.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_RING_SIZE = 64 };

/* As a caller's due time. */
static const uint64_t ANSWERED = UINT64_MAX;

void server_open(Server *server)
{
    server->completion_ns = server->expiry_ns = UINT64_MAX;
}

void server_free(Server *server)
{
    free(server->callers);
    free(server->places);
    free(server->in_service);
}

static Client *caller_of(const Server *server, uint64_t call)
{
    return &server->callers[call & (server->ring_size - 1)];
}

static void find_next_expiry(Server *server)
{
    while (server->expired < server->accepted &&
           caller_of(server, server->expired)->due_ns == ANSWERED)
        server->expired++;
    server->expiry_ns = server->expired < server->accepted
                            ? caller_of(server, server->expired)->due_ns
                            : UINT64_MAX;
}

static void draw_completion(Server *server, uint64_t now_ns)
{
    server->completion_ns = UINT64_MAX;
    if (server->busy > 0) {
        const double gap =
            -log(random_unit(&server->random)) * server->service_ns / (double)server->busy;
        server->completion_ns = now_ns + (uint64_t)(gap < LONGEST_NS ? gap + 0.5 : LONGEST_NS);
    }
}

/* With a full ring in both halves, every call is at its place whichever half that is in. */
static void *doubled(void *ring, size_t size, size_t item_size)
{
    char *items = realloc(ring, (size > 0 ? 2 * size : FIRST_RING_SIZE) * item_size);
    if (items)
        memcpy(items + size * item_size, items, size * item_size);
    return items;
}

static bool grow_ring(Server *server)
{
    const size_t size = server->ring_size;
    Client *callers = doubled(server->callers, size, sizeof *callers);
    if (!callers)
        return false;
    server->callers = callers;
    if (server->cancels) {
        uint32_t *places = doubled(server->places, size, sizeof *places);
        if (!places)
            return false;
        server->places = places;
    }
    server->ring_size = size > 0 ? 2 * size : FIRST_RING_SIZE;
    return true;
}

static void assign(Server *server, size_t place, uint64_t call)
{
    server->in_service[place] = call;
    if (server->cancels)
        server->places[call & (server->ring_size - 1)] = (uint32_t)place;
}

/* The worker takes the next call in the queue, or falls idle. */
static inline void release_worker(Server *server, size_t place, uint64_t now_ns)
{
    assign(server, place,
           server->started < server->accepted ? server->started++
                                              : server->in_service[--server->busy]);
    draw_completion(server, now_ns);
}

static bool start_worker(Server *server, uint64_t now_ns)
{
    uint64_t *calls = array_reserve(server->in_service, &server->in_service_capacity,
                                    server->busy + 1, sizeof *calls);
    if (!calls)
        return false;
    server->in_service = calls;
    assign(server, server->busy++, server->started++);
    draw_completion(server, now_ns);
    return true;
}

bool server_accept(Server *server, const Client *client, uint64_t now_ns)
{
    const bool has_worker = server->busy < server->workers;
    if (!has_worker && server->accepted - server->started >= server->queue)
        return false;
    if ((server->accepted - server->expired == server->ring_size && !grow_ring(server)) ||
        (has_worker && !start_worker(server, now_ns))) {
        server->failed = true;
        return false;
    }
    Client *caller = caller_of(server, server->accepted++);
    *caller = *client;
    caller->due_ns = now_ns + server->timeout_ns;
    find_next_expiry(server);
    return true;
}

bool server_complete(Server *server, Client *client)
{
    const size_t place = (size_t)(random_unit(&server->random) * (double)server->busy);
    const uint64_t call = server->in_service[place];
    release_worker(server, place, server->completion_ns);
    if (call < server->expired)
        return false;
    *client = *caller_of(server, call);
    caller_of(server, call)->due_ns = ANSWERED;
    find_next_expiry(server);
    return true;
}

Client server_expire(Server *server)
{
    const uint64_t call = server->expired++;
    const Client client = *caller_of(server, call);
    if (server->cancels)
        release_worker(server, server->places[call & (server->ring_size - 1)], server->expiry_ns);
    find_next_expiry(server);
    return client;
}
