/* Every event is on one binary heap, and those of a job that is over are skipped when they come. */
#include "bench/suites/plain_traffic.h"

#include "sim/traffic/draws.h"

/* A request to a layer or, one deeper than the last, a call. Each is one attempt of its caller. */
typedef struct Job {
    fibretry_request retries;
    struct Job *caller, *callee;
    Window *window;
    uint64_t begun_ns;
    size_t depth;
    int holders; /* its events, and itself until it is over */
    bool is_over, is_served, fails;
} Job;

/* In their order at one instant. A timeout's kind is TIMEOUT plus its layer. */
enum { COMPLETION, RETRY, TIMEOUT, ARRIVAL = TIMEOUT + MOST_STACK_LAYERS };

typedef struct {
    uint64_t due_ns;
    size_t kind;
    Job *job;
} Entry;

typedef struct {
    const Traffic *traffic;
    Draws draws;
    Entry *heap; /* from index 1 */
    size_t count, room;
    GQueue queue;
    uint64_t now_ns, busy;
} World;

static bool is_before(const Entry *a, const Entry *b)
{
    return a->due_ns != b->due_ns ? a->due_ns < b->due_ns : a->kind < b->kind;
}

static void push(World *world, uint64_t wait_ns, size_t kind, Job *job)
{
    const Entry entry = {world->now_ns + wait_ns, kind, job};
    size_t i = ++world->count;
    if (i >= world->room)
        world->heap = g_renew(Entry, world->heap, world->room = 2 * i);
    for (; i > 1 && is_before(&entry, &world->heap[i / 2]); i /= 2)
        world->heap[i] = world->heap[i / 2];
    world->heap[i] = entry;
    job->holders++;
}

static Entry pop(World *world)
{
    Entry *heap = world->heap;
    const Entry first = heap[1];
    const Entry last = heap[world->count--];
    size_t i = 1;
    for (size_t child = 2; child <= world->count; i = child, child *= 2) {
        child += child < world->count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &last))
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return first;
}

static Job *new_job(size_t depth)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.depth = depth, .holders = 1};
    return job;
}

static void release(Job *job)
{
    if (--job->holders == 0)
        g_free(job);
}

static void serve(World *world)
{
    for (; world->busy < world->traffic->workers && world->queue.length > 0; world->busy++) {
        Job *call = g_queue_pop_head(&world->queue);
        call->is_served = true;
        push(world, draw_service_ns(&world->draws, world->now_ns, &call->fails), COMPLETION, call);
    }
}

static void end_attempt(World *world, Job *request, fibretry_outcome outcome);

/* FIBRETRY_FAILED cancels it, and all below it. */
static void finish(World *world, Job *job, fibretry_outcome outcome)
{
    job->is_over = true;
    if (job->callee) {
        fibretry_request_end(&job->retries, (int64_t)world->now_ns, outcome);
        finish(world, job->callee, outcome);
    } else if (job->is_served) {
        world->busy--;
        serve(world);
    } else if (outcome == FIBRETRY_FAILED && job->depth == world->traffic->layer_count) {
        g_queue_remove(&world->queue, job);
    }
    if (job->window)
        tally_end(&world->draws.tally, job->window, job->begun_ns, world->now_ns,
                  outcome == FIBRETRY_SUCCEEDED);
    if (job->caller && outcome != FIBRETRY_FAILED)
        end_attempt(world, job->caller, outcome);
    release(job);
}

static void end_attempt(World *world, Job *request, fibretry_outcome outcome)
{
    int64_t delay_ns = 0;
    request->callee = request->callee->caller = NULL;
    fibretry_request_end(&request->retries, (int64_t)world->now_ns, outcome);
    if (outcome == FIBRETRY_SUCCEEDED)
        finish(world, request, outcome);
    else if (fibretry_request_retry(&request->retries, (int64_t)world->now_ns, 0,
                                    random_bits(&world->draws.clients),
                                    &delay_ns) == FIBRETRY_RETRY)
        push(world, (uint64_t)delay_ns, RETRY, request);
    else
        finish(world, request, FIBRETRY_TRY_AGAIN);
}

static void attempt(World *world, Job *request)
{
    const Traffic *traffic = world->traffic;
    int64_t limit_ns = 0;
    if (fibretry_request_attempt(&request->retries, (int64_t)world->now_ns, &limit_ns) !=
        FIBRETRY_RETRY) {
        finish(world, request, FIBRETRY_TRY_AGAIN);
        return;
    }
    Job *job = request->callee = new_job(request->depth + 1);
    job->caller = request;
    if (limit_ns != FIBRETRY_NEVER)
        push(world, (uint64_t)limit_ns, TIMEOUT + request->depth, job);
    if (job->depth < traffic->layer_count) {
        draw_process(&world->draws, job->depth, &job->retries, world->now_ns);
        attempt(world, job);
        return;
    }
    tally_call(&world->draws.tally, world->now_ns);
    if (draws_conditions(&world->draws, world->now_ns)->is_down ||
        (world->busy == traffic->workers && world->queue.length >= traffic->queue)) {
        finish(world, job, FIBRETRY_TRY_AGAIN);
    } else {
        g_queue_push_tail(&world->queue, job);
        serve(world);
    }
}

static void expect_arrival(World *world)
{
    const uint64_t due_ns = draw_arrival_ns(&world->draws, world->now_ns);
    if (due_ns != NEVER_NS)
        push(world, due_ns - world->now_ns, ARRIVAL, new_job(0));
}

TrafficOutcome plain_traffic(const Traffic *traffic, uint64_t seed, uint64_t run)
{
    World world = {.traffic = traffic};
    draws_start(&world.draws, traffic, seed, run, NULL);
    for (expect_arrival(&world); world.count > 0;) {
        const Entry entry = pop(&world);
        Job *job = entry.job;
        world.now_ns = entry.due_ns;
        if (entry.kind == ARRIVAL) {
            expect_arrival(&world);
            job->begun_ns = world.now_ns;
            job->window = tally_begin(&world.draws.tally, world.now_ns);
            draw_process(&world.draws, 0, &job->retries, world.now_ns);
            attempt(&world, job);
        } else if (!job->is_over && entry.kind == RETRY) {
            attempt(&world, job);
        } else if (!job->is_over && entry.kind == COMPLETION) {
            finish(&world, job, job->fails ? FIBRETRY_TRY_AGAIN : FIBRETRY_SUCCEEDED);
        } else if (!job->is_over) {
            if (traffic->cancels)
                finish(&world, job, FIBRETRY_FAILED);
            end_attempt(&world, job->caller, FIBRETRY_TIMED_OUT);
        }
        release(job);
    }
    g_free(world.heap);
    return draws_finish(&world.draws);
}
