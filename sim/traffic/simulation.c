/*
 * A request to a layer makes attempts. Each is a request to the next layer or, from the last, a
 * call to the service. libfibretry decides on every attempt and delay, as it would in a program.
 *
 * Most events of a plain simulator are timeouts that never come. Here they are not on the agenda.
 * Timers of one length end in the order in which they start, so each layer keeps a list for
 * `timeout` and one for `max-time`, as libevent does for its "common timeouts". Starting, stopping
 * and finding the next are then a few stores, and an answered request leaves nothing behind.
 *
 * At one instant, completions and retries come first, then timers from the outermost layer in, and
 * then an arrival.
 */
#include "sim/events/agenda.h"
#include "sim/events/ring.h"
#include "sim/traffic/draws.h"
#include "sim/traffic/study.h"

#include <assert.h>

enum { EVENTS_BETWEEN_CHECKS = 1 << 16, REQUESTS_A_BLOCK = 256 };

static const uint64_t NO_CALL = 0; /* calls count from 1 */

typedef struct Request Request;

/* A link in a circular list. The list's own link, and a timer that is stopped, are due NEVER_NS. */
typedef struct Timer {
    struct Timer *previous, *next;
    uint64_t due_ns;
    Request *request;
} Timer;

struct Request {
    _Alignas(CACHE_LINE) fibretry_request retries;
    size_t layer;
    Request *caller; /* NULL at the outermost layer, or once it has left; links the spare ones */
    Request *callee; /* the attempt under way, if that is a request */
    uint64_t call;   /* or its number, if it is a call */
    Timer timeout, max_time;
    Window *window; /* at the outermost layer */
    uint64_t begun_ns;
};

/* A retry or a call's completion. If `call` is no longer the request's, nobody waits for it. */
typedef union {
    Event event;
    struct {
        uint64_t due_ns;
        Request *request; /* NULL if it left while the call was in the queue */
        uint64_t call;    /* NO_CALL for a retry */
        bool fails;
    };
} Step;

typedef struct {
    const Traffic *traffic;
    uint64_t now_ns, arrival_ns;
    Agenda agenda;
    Draws draws;
    Timer timeouts[MOST_STACK_LAYERS], max_times[MOST_STACK_LAYERS]; /* each layer's lists */
    Timer *timers[2 * MOST_STACK_LAYERS];                            /* those in use */
    size_t timer_count;

    uint64_t busy;
    Request **queue; /* a ring of the callers of calls `head` to `tail` - 1; NULL if one left */
    uint64_t head, tail, ring_size;
    uint64_t cancelled; /* of those in the ring */

    GPtrArray *blocks; /* of requests, which stay in place until the run ends */
    Request *spare;
    uint64_t under_way;
} World;

/* Time stops after 146 years, so that the library's clock cannot overflow. */
static uint64_t later(const World *world, uint64_t wait_ns)
{
    return MIN(world->now_ns + wait_ns, (uint64_t)LONGEST_NS);
}

static void start_timer(World *world, Timer *timer, Timer *list, int64_t length_ns)
{
    if (length_ns == FIBRETRY_NEVER)
        return;
    timer->due_ns = later(world, (uint64_t)length_ns);
    timer->previous = list->previous;
    timer->next = list;
    list->previous = list->previous->next = timer;
}

static void stop_timer(Timer *timer)
{
    if (timer->due_ns == NEVER_NS)
        return;
    timer->previous->next = timer->next;
    timer->next->previous = timer->previous;
    timer->due_ns = NEVER_NS;
}

/* A step that is sure to be cancelled first is left off, since the agenda cannot take one back. */
static void schedule(World *world, Step step)
{
    if (world->traffic->cancels)
        for (const Request *above = step.request; above; above = above->caller)
            if (MIN(above->timeout.due_ns, above->max_time.due_ns) < step.due_ns)
                return;
    agenda_add(&world->agenda, &step.event);
}

/* ---- The service ---- */

static Request **place_of(const World *world, uint64_t call)
{
    return &world->queue[call & (world->ring_size - 1)];
}

/* Idle workers take calls from the queue, and cancelled ones leave its head. */
static void serve(World *world)
{
    for (; world->head < world->tail; world->head++) {
        Request *request = *place_of(world, world->head);
        if (!request && world->traffic->cancels) {
            world->cancelled--;
            continue;
        }
        if (world->busy == world->traffic->workers)
            return;
        world->busy++;
        bool fails = false;
        const uint64_t due_ns = later(world, draw_service_ns(&world->draws, world->now_ns, &fails));
        schedule(world,
                 (Step){.due_ns = due_ns, .request = request, .call = world->head, .fails = fails});
    }
}

/* False if the service refuses it. */
static bool send_call(World *world, Request *request)
{
    const uint64_t queued = world->tail - world->head;
    tally_call(&world->draws.tally, world->now_ns);
    if (draws_conditions(&world->draws, world->now_ns)->is_down ||
        (world->busy == world->traffic->workers &&
         queued - world->cancelled >= world->traffic->queue))
        return false;
    if (queued == world->ring_size) {
        world->queue = ring_doubled(world->queue, world->ring_size, sizeof(Request *));
        world->ring_size = MAX(2 * world->ring_size, 1);
    }
    request->call = world->tail++;
    *place_of(world, request->call) = request;
    serve(world);
    return true;
}

static void leave_call(World *world, Request *request)
{
    const bool is_queued = request->call >= world->head;
    if (is_queued)
        *place_of(world, request->call) = NULL;
    request->call = NO_CALL;
    if (world->traffic->cancels) {
        world->cancelled += is_queued;
        world->busy -= !is_queued;
        serve(world);
    }
}

/* ---- The layers ---- */

static Request *begin_request(World *world, size_t layer, Request *caller)
{
    if (!world->spare) {
        Request *block = world->spare =
            g_aligned_alloc0(REQUESTS_A_BLOCK, sizeof(Request), CACHE_LINE);
        g_ptr_array_add(world->blocks, block);
        for (size_t i = 0; i < REQUESTS_A_BLOCK; i++) {
            block[i].caller = i + 1 < REQUESTS_A_BLOCK ? &block[i + 1] : NULL;
            block[i].timeout = block[i].max_time =
                (Timer){.due_ns = NEVER_NS, .request = &block[i]};
        }
    }
    Request *request = world->spare;
    world->spare = request->caller;
    world->under_way++;
    request->layer = layer;
    request->caller = caller;
    request->begun_ns = world->now_ns;
    request->window = caller ? NULL : tally_begin(&world->draws.tally, world->now_ns);
    draw_process(&world->draws, layer, &request->retries, world->now_ns);
    start_timer(world, &request->max_time, &world->max_times[layer],
                world->traffic->layers[layer].max_time_ns);
    return request;
}

/* Returns its caller, if one still waits. */
static Request *end_request(World *world, Request *request, bool succeeded)
{
    assert(!request->callee && request->call == NO_CALL && request->timeout.due_ns == NEVER_NS);
    Request *caller = request->caller;
    if (caller)
        caller->callee = NULL;
    if (request->window)
        tally_end(&world->draws.tally, request->window, request->begun_ns, world->now_ns,
                  succeeded);
    stop_timer(&request->max_time);
    request->caller = world->spare;
    world->spare = request;
    world->under_way--;
    return caller;
}

/* The outcome goes up the layers until one of them retries. `request` may be NULL. */
static void end_attempt(World *world, Request *request, fibretry_outcome outcome)
{
    const int64_t now_ns = (int64_t)world->now_ns;
    const bool succeeded = outcome == FIBRETRY_SUCCEEDED;
    for (; request; request = end_request(world, request, succeeded)) {
        stop_timer(&request->timeout);
        fibretry_request_end(&request->retries, now_ns, outcome);
        if (succeeded)
            continue;
        int64_t delay_ns = 0;
        if (fibretry_request_retry(&request->retries, now_ns, 0, random_bits(&world->draws.clients),
                                   &delay_ns) == FIBRETRY_RETRY) {
            schedule(world, (Step){.due_ns = later(world, (uint64_t)delay_ns),
                                   .request = request,
                                   .call = NO_CALL});
            return;
        }
        outcome = FIBRETRY_TRY_AGAIN;
    }
}

/* It goes down the layers to the service, unless a breaker stops it. */
static void begin_attempt(World *world, Request *request)
{
    int64_t limit_ns = 0; /* the two timers keep to it */
    while (fibretry_request_attempt(&request->retries, (int64_t)world->now_ns, &limit_ns) ==
           FIBRETRY_RETRY) {
        const size_t layer = request->layer;
        start_timer(world, &request->timeout, &world->timeouts[layer],
                    world->traffic->layers[layer].timeout_ns);
        if (layer + 1 == world->traffic->layer_count) {
            if (!send_call(world, request))
                end_attempt(world, request, FIBRETRY_TRY_AGAIN);
            return;
        }
        request = request->callee = begin_request(world, layer + 1, request);
    }
    end_attempt(world, end_request(world, request, false), FIBRETRY_TRY_AGAIN);
}

/* Ends everything below a request, from the innermost out. */
static void cancel_below(World *world, Request *top)
{
    Request *request = top;
    while (request->callee)
        request = request->callee;
    bool is_attempting = request->call != NO_CALL; /* or else it waits to retry */
    if (is_attempting)
        leave_call(world, request);
    for (; request != top; request = end_request(world, request, false), is_attempting = true) {
        stop_timer(&request->timeout);
        if (is_attempting)
            fibretry_request_end(&request->retries, (int64_t)world->now_ns, FIBRETRY_FAILED);
    }
}

static void on_timer(World *world, Request *request)
{
    assert(request->callee || request->call != NO_CALL); /* no wait reaches max-time */
    if (request->callee && !world->traffic->cancels)
        request->callee = request->callee->caller = NULL;
    else
        cancel_below(world, request);
    end_attempt(world, request, FIBRETRY_TIMED_OUT);
}

static void on_step(World *world, Step step)
{
    if (step.call == NO_CALL) {
        begin_attempt(world, step.request);
        return;
    }
    assert(world->busy > 0);
    world->busy--;
    serve(world);
    if (step.request && step.request->call == step.call) {
        step.request->call = NO_CALL;
        end_attempt(world, step.request, step.fails ? FIBRETRY_TRY_AGAIN : FIBRETRY_SUCCEEDED);
    }
}

/* Plays some events, and returns whether a request is still to begin or end. */
static bool play(World *world)
{
    for (int i = 0; i < EVENTS_BETWEEN_CHECKS; i++) {
        if (world->arrival_ns == NEVER_NS && world->under_way == 0)
            return false;
        const Timer *timer = world->timeouts;
        for (size_t list = 0; list < world->timer_count; list++)
            if (world->timers[list]->next->due_ns < timer->due_ns)
                timer = world->timers[list]->next;
        const uint64_t step_ns = agenda_next_ns(&world->agenda);
        const uint64_t now_ns = MIN(MIN(step_ns, timer->due_ns), world->arrival_ns);
        assert(now_ns >= world->now_ns && now_ns != NEVER_NS);
        world->now_ns = now_ns;
        if (now_ns == step_ns) {
            on_step(world, (Step){.event = agenda_take(&world->agenda)});
        } else if (now_ns == timer->due_ns) {
            __builtin_prefetch(timer->next->next); /* long out of the cache, at a high rate */
            agenda_prefetch(&world->agenda, timer->next->request);
            on_timer(world, timer->request);
        } else {
            world->arrival_ns = draw_arrival_ns(&world->draws, now_ns);
            begin_attempt(world, begin_request(world, 0, NULL));
        }
    }
    return true;
}

static void add_timers(World *world, Timer *list, int64_t length_ns)
{
    *list = (Timer){list, list, NEVER_NS, NULL};
    if (length_ns != FIBRETRY_NEVER)
        world->timers[world->timer_count++] = list;
}

bool traffic_simulate(const Traffic *traffic, uint64_t run, const Execution *execution,
                      TrafficTimeline *timeline, TrafficOutcome *outcome, Error *error)
{
    assert(traffic->layer_count > 0);
    World world = {.traffic = traffic,
                   .agenda.object_size = sizeof(Request),
                   .head = 1,
                   .tail = 1,
                   .blocks = g_ptr_array_new_with_free_func(g_aligned_free)};
    draws_start(&world.draws, traffic, execution->seed, run, timeline);
    for (size_t i = 0; i < traffic->layer_count; i++) {
        add_timers(&world, &world.timeouts[i], traffic->layers[i].timeout_ns);
        add_timers(&world, &world.max_times[i], traffic->layers[i].max_time_ns);
    }
    world.arrival_ns = draw_arrival_ns(&world.draws, 0);

    bool fits = true;
    while (fits && play(&world)) {
        fits = MAX(world.under_way, world.busy + world.tail - world.head) <= MOST_UNDER_WAY;
        execution_progress(execution,
                           fmin((double)world.now_ns / (double)world.draws.tally.end_ns, 1));
    }
    *outcome = draws_finish(&world.draws);
    g_ptr_array_unref(world.blocks);
    g_free(world.queue);
    agenda_free(&world.agenda);
    return fits ||
           fail_input(error,
                      "the requests under way passed the limit of 10,000,000; lower --rate or "
                      "--queue, or let the layers give up sooner");
}
