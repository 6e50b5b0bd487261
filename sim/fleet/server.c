#include "sim/fleet/server.h"

#include "sim/events/ring.h"
#include "sim/model/recovery.h"

#include <assert.h>
#include <math.h>

/* As a caller's due time: it has been answered, or has left. */
static const uint64_t GONE = UINT64_MAX;

void server_free(Server *server)
{
    g_free(server->callers);
    g_free(server->places);
    g_free(server->in_service);
}

static Client *caller_of(const Server *server, uint64_t call)
{
    return &server->callers[call & (server->ring_size - 1)];
}

static bool is_awaited(const Server *server, uint64_t call)
{
    return call >= server->expired && caller_of(server, call)->due_ns != GONE;
}

static void find_next_expiry(Server *server)
{
    while (server->expired < server->accepted && caller_of(server, server->expired)->due_ns == GONE)
        server->expired++;
    server->expiry_ns = server->expired < server->accepted
                            ? caller_of(server, server->expired)->due_ns
                            : UINT64_MAX;
}

/* False if nobody waits for this call any more. */
static bool take_caller(Server *server, uint64_t call, Client *client)
{
    if (!is_awaited(server, call))
        return false;
    *client = *caller_of(server, call);
    caller_of(server, call)->due_ns = GONE;
    find_next_expiry(server);
    return true;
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

static void assign(Server *server, size_t place, uint64_t call)
{
    server->in_service[place] = call;
    if (server->cancels)
        server->places[call & (server->ring_size - 1)] = (uint32_t)place;
}

/* The worker takes the next call in the queue, or falls idle. */
static inline void release_worker(Server *server, size_t place, uint64_t now_ns)
{
    assert(place < server->busy);
    for (; server->cancelled_waiting > 0 && !is_awaited(server, server->started); server->started++)
        server->cancelled_waiting--;
    assign(server, place,
           server->started < server->accepted ? server->started++
                                              : server->in_service[--server->busy]);
    draw_completion(server, now_ns);
}

bool server_accept(Server *server, const Client *client, uint64_t now_ns)
{
    const bool has_worker = server->busy < server->workers;
    const uint64_t waiting = server->accepted - server->started - server->cancelled_waiting;
    if (!has_worker && waiting >= server->queue)
        return false;
    if (server->accepted - server->expired == server->ring_size) {
        server->callers = ring_doubled(server->callers, server->ring_size, sizeof(Client));
        if (server->cancels)
            server->places = ring_doubled(server->places, server->ring_size, sizeof(uint32_t));
        server->ring_size = MAX(2 * server->ring_size, 1);
    }
    if (has_worker) {
        assert(server->started == server->accepted);
        if (server->busy == server->in_service_capacity) {
            server->in_service_capacity = 2 * server->busy + 1;
            server->in_service = g_renew(uint64_t, server->in_service, server->in_service_capacity);
        }
        assign(server, server->busy++, server->started++);
        draw_completion(server, now_ns);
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
    return take_caller(server, call, client);
}

bool server_abandon(Server *server, uint64_t call, uint64_t now_ns, Client *client)
{
    if (!take_caller(server, call, client))
        return false;
    if (server->cancels && call < server->started)
        release_worker(server, server->places[call & (server->ring_size - 1)], now_ns);
    else if (server->cancels)
        server->cancelled_waiting++;
    return true;
}
