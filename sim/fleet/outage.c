/* A fleet whose service goes down, and comes back with limited capacity. */
#include "sim/fleet/model.h"
#include "sim/fleet/server.h"

#include <assert.h>

enum { EVENTS_BETWEEN_CHECKS = 1 << 16, MOST_RETRIES_COUNTED = (1 << 30) - 1 };
enum { BUDGET_FLOOR = 10, BUDGET_PER_SECOND = 10 };

static const uint64_t SECOND_NS = FIBRETRY_SECOND;

/* Twelve days. A skipped outage's timeline takes memory for each second. */
static const uint64_t LONGEST_SKIP_NS = (UINT64_C(1) << 20) * FIBRETRY_SECOND;

typedef struct {
    const FleetRun *run;
    FleetOutcome *outcome;
    uint64_t end_ns, last_tenth_ns;
    Agenda agenda;   /* of clients that wait to retry */
    Agenda cut_offs; /* of calls that max-time ends before their timeout; the payload is the call */
    Server server;
    Retrier retrier;
    fibretry_budget budget;
    bool has_budget;
    Random arrivals;
    uint64_t arrival_ns;

    uint64_t first_succeeded, first_gave_up;
    double retries, lag; /* summed over the former */
    uint64_t wasted, late_wasted;
    double peak_calls;

    uint64_t head_start_ns; /* aligns the seconds with the recovery */
    uint64_t second, second_end_ns;
    Slot this_second;
} World;

static void give_up(World *world, const Client *client)
{
    world->outcome->gave_up++;
    world->outcome->still_trying--;
    world->first_gave_up += client->is_first;
}

static uint64_t first_call_ns(const World *world, const Client *client)
{
    return client->first_timed_out ? world->server.timeout_ns : 0;
}

static void fail(World *world, Client *client, uint64_t now_ns)
{
    if (retrier_back_off(&world->retrier, client, now_ns, first_call_ns(world, client)))
        agenda_add(&world->agenda, &client->event);
    else
        give_up(world, client);
}

static void note_retry(Client *client)
{
    if (client->retries_made < MOST_RETRIES_COUNTED)
        client->retries_made++;
}

static inline void call(World *world, Client *client, uint64_t now_ns)
{
    const int64_t max_time_ns = world->retrier.policy->max_time_ns;
    world->this_second.calls++;
    if (now_ns < world->run->recovery_ns || !server_accept(&world->server, client, now_ns)) {
        fail(world, client, now_ns);
    } else if (max_time_ns != FIBRETRY_NEVER && client->retry > 0) {
        const uint64_t end_ns =
            (uint64_t)client->failed_ns - first_call_ns(world, client) + (uint64_t)max_time_ns;
        if (end_ns < now_ns + world->server.timeout_ns)
            agenda_add(&world->cut_offs, &(Event){end_ns, .payload = {world->server.accepted - 1}});
    }
}

static void on_retry(World *world, uint64_t now_ns)
{
    Client client = {.event = agenda_take(&world->agenda)};
    if (world->has_budget && !fibretry_budget_take(&world->budget, (int64_t)now_ns)) {
        fail(world, &client, now_ns);
        return;
    }
    note_retry(&client);
    call(world, &client, now_ns);
}

static void draw_arrival(World *world)
{
    const double rate = world->run->service->arrival_rate;
    const double gap_ns =
        rate > 0 ? -log(random_unit(&world->arrivals)) / rate * NS_PER_SECOND : HUGE_VAL;
    world->arrival_ns = gap_ns < 0x1p63 ? world->arrival_ns + (uint64_t)(gap_ns + 0.5) : UINT64_MAX;
}

static void on_arrival(World *world, uint64_t now_ns)
{
    world->outcome->arrivals++;
    world->outcome->still_trying++;
    if (world->has_budget)
        fibretry_budget_note_call(&world->budget);
    call(world, &(Client){0}, now_ns);
    draw_arrival(world);
}

static void first_succeeds(World *world, const Client *client, uint64_t now_ns)
{
    static const uint64_t percents[] = {50, 99, 100};
    const double lag = (double)(now_ns - world->run->recovery_ns) / NS_PER_SECOND;
    const uint32_t retries = client->retries_made;
    world->first_succeeded++;
    world->retries += retries;
    world->lag += lag;
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        if (world->first_succeeded == (percents[i] * world->run->clients + 99) / 100)
            world->outcome->metrics[FLEET_RECOVERED_50 + i] = lag;
}

static void on_completion(World *world, uint64_t now_ns)
{
    Client client;
    if (!server_complete(&world->server, &client)) {
        world->wasted++;
        world->late_wasted += now_ns >= world->last_tenth_ns;
        world->this_second.wasted++;
        return;
    }
    world->outcome->succeeded++;
    world->outcome->still_trying--;
    world->this_second.useful++;
    if (world->has_budget && client.retry > 0)
        fibretry_budget_refund(&world->budget);
    if (client.is_first)
        first_succeeds(world, &client, now_ns);
}

static void on_timeout(World *world, uint64_t call_number, uint64_t now_ns)
{
    Client client;
    if (!server_abandon(&world->server, call_number, now_ns, &client))
        return;
    client.first_timed_out |= client.retry == 0;
    fail(world, &client, now_ns);
}

static uint64_t first_waiting(const World *world)
{
    return world->run->clients - world->first_succeeded - world->first_gave_up;
}

static uint64_t second_of(const World *world, uint64_t now_ns)
{
    return (now_ns + world->head_start_ns) / SECOND_NS;
}

static void enter_second(World *world, uint64_t now_ns)
{
    world->second = second_of(world, now_ns);
    world->second_end_ns = (world->second + 1) * SECOND_NS - world->head_start_ns;
    world->this_second = (Slot){0};
}

static void close_second(World *world)
{
    if (world->second_end_ns > world->run->recovery_ns)
        world->peak_calls = fmax(world->peak_calls, world->this_second.calls);
    world->this_second.first_waiting = (double)first_waiting(world);
    world->this_second.all_waiting = (double)world->outcome->still_trying;
    if (world->run->timeline)
        timeline_record(world->run->timeline, (double)world->second, &world->this_second);
}

/* Plays some events, and returns whether there are more. Ties go in the order of the branches. */
static bool play(World *world)
{
    FleetOutcome *outcome = world->outcome;
    for (int i = 0; i < EVENTS_BETWEEN_CHECKS; i++) {
        const uint64_t retry_ns = agenda_next_ns(&world->agenda);
        const uint64_t cut_off_ns = agenda_next_ns(&world->cut_offs);
        const uint64_t server_ns = MIN(world->server.completion_ns, world->server.expiry_ns);
        const uint64_t client_ns = MIN(retry_ns, cut_off_ns);
        const uint64_t now_ns = MIN(MIN(server_ns, client_ns), world->arrival_ns);
        if (now_ns > world->end_ns ||
            (outcome->still_trying == 0 && world->arrival_ns == UINT64_MAX))
            return false;
        if (now_ns >= world->second_end_ns) {
            close_second(world);
            enter_second(world, now_ns);
        }
        outcome->events++;
        if (now_ns == world->server.completion_ns)
            on_completion(world, now_ns);
        else if (now_ns == world->server.expiry_ns)
            on_timeout(world, world->server.expired, now_ns);
        else if (now_ns == cut_off_ns)
            on_timeout(world, agenda_take(&world->cut_offs).payload[0], now_ns);
        else if (now_ns == retry_ns)
            on_retry(world, now_ns);
        else
            on_arrival(world, now_ns);
    }
    return true;
}

static bool is_overcrowded(const World *world)
{
    return world->outcome->still_trying - first_waiting(world) > MOST_LIVE_CLIENTS;
}

static void show_progress(const World *world, double now_ns)
{
    execution_progress(world->run->execution, fmin(now_ns / (double)world->end_ns, 1));
}

/*
 * Takes a new client from its first call to the recovery. `seconds`, unless NULL, gets its calls
 * and the changes that it makes to the numbers waiting.
 */
static void skip_client(World *world, Client client, Slot *seconds)
{
    const uint64_t recovery_ns = world->run->recovery_ns;
    if (seconds)
        seconds[second_of(world, client.due_ns)].all_waiting++;
    for (;; note_retry(&client), world->outcome->events++) {
        Slot *second = seconds ? &seconds[second_of(world, client.due_ns)] : NULL;
        if (second)
            second->calls++;
        if (!retrier_back_off(&world->retrier, &client, client.due_ns, 0)) {
            give_up(world, &client);
            if (second) {
                second->all_waiting--;
                second->first_waiting -= client.is_first;
            }
            return;
        }
        if (client.due_ns >= recovery_ns) {
            agenda_add(&world->agenda, &client.event);
            return;
        }
    }
}

/*
 * While the service is down, only a budget lets one client affect another. Without one, each runs
 * to the recovery on its own, and joins the agenda only there.
 */
static void skip_outage(World *world)
{
    const FleetRun *run = world->run;
    FleetOutcome *outcome = world->outcome;
    const uint64_t clients = run->clients;
    enter_second(world, run->recovery_ns);
    g_autofree Slot *seconds = run->timeline ? g_new0(Slot, world->second) : NULL;

    const double expected =
        (double)clients + run->service->arrival_rate * (double)run->recovery_ns / NS_PER_SECOND;
    uint64_t next_check = 0;
    for (uint64_t i = 0; i < clients || world->arrival_ns < run->recovery_ns; i++) {
        if (i < clients) {
            skip_client(world, (Client){.is_first = true}, seconds);
        } else {
            outcome->events++;
            outcome->arrivals++;
            outcome->still_trying++;
            skip_client(world, (Client){.due_ns = world->arrival_ns}, seconds);
            draw_arrival(world);
        }
        if (outcome->events >= next_check) {
            if (is_overcrowded(world))
                break; /* the caller finds the same */
            show_progress(world, fmin((double)i / expected, 1) * (double)run->recovery_ns);
            next_check = outcome->events + EVENTS_BETWEEN_CHECKS;
        }
    }

    Slot now = {.first_waiting = (double)clients};
    for (uint64_t i = 0; seconds && i < world->second; i++) {
        now.calls = seconds[i].calls;
        now.first_waiting += seconds[i].first_waiting;
        now.all_waiting += seconds[i].all_waiting;
        timeline_record(run->timeline, (double)i, &now);
    }
}

static uint64_t whole_ns(double seconds)
{
    return (uint64_t)fmin(recovery_whole_ns(fmin(seconds, LONGEST_FLEET_TIME)), LONGEST_NS);
}

static void begin(World *world)
{
    const FleetRun *run = world->run;
    const Service *service = run->service;
    const uint64_t seed = run->execution->seed;
    world->end_ns = run->recovery_ns + whole_ns(service->horizon);
    world->last_tenth_ns = world->end_ns - whole_ns(service->horizon / 10);
    world->head_start_ns = (SECOND_NS - run->recovery_ns % SECOND_NS) % SECOND_NS;
    world->server = (Server){.workers = service->workers,
                             .queue = service->queue,
                             .service_ns = service->service_time * NS_PER_SECOND,
                             .timeout_ns = whole_ns(service_patience(service, run->policy)),
                             .cancels = service->cancel_on_timeout,
                             .random = random_stream(seed, STREAM_SERVICE, run->number),
                             .completion_ns = UINT64_MAX,
                             .expiry_ns = UINT64_MAX};
    world->retrier = retrier_of(run->policy, seed, run->number);
    world->has_budget = !isnan(service->budget);
    if (world->has_budget)
        fibretry_budget_init(&world->budget, BUDGET_FLOOR + service->budget * (double)run->clients,
                             BUDGET_PER_SECOND, service->budget);
    world->arrivals = random_stream(seed, STREAM_ARRIVALS, run->number);
    draw_arrival(world);

    *world->outcome = (FleetOutcome){.still_trying = run->clients};
    for (size_t metric = 0; metric < FLEET_METRIC_COUNT; metric++)
        world->outcome->metrics[metric] = NAN;
    if (run->timeline)
        timeline_begin(run->timeline, (double)run->recovery_ns / NS_PER_SECOND, service->horizon);
    if (!world->has_budget && run->recovery_ns > 0 && run->recovery_ns <= LONGEST_SKIP_NS) {
        skip_outage(world);
        return;
    }
    enter_second(world, 0);
    world->this_second.calls = (double)run->clients;
    for (uint64_t i = 0; i < run->clients; i++)
        fail(world, &(Client){.is_first = true}, 0);
}

static void conclude(World *world)
{
    const Service *service = world->run->service;
    const double capacity = service_capacity(service);
    const double clients = (double)world->run->clients;
    const double finished = (double)(world->outcome->succeeded + world->wasted);
    double *metrics = world->outcome->metrics;
    const FleetOutcome *outcome = world->outcome;
    assert(outcome->succeeded + outcome->gave_up + outcome->still_trying ==
           world->run->clients + outcome->arrivals);
    close_second(world);
    if (world->run->timeline)
        timeline_finish(world->run->timeline);
    if (world->first_succeeded > 0) {
        metrics[FLEET_RETRIES] = world->retries / (double)world->first_succeeded;
        metrics[FLEET_LAG] = world->lag / (double)world->first_succeeded;
    }
    metrics[FLEET_GAVE_UP] = (double)world->first_gave_up / clients;
    metrics[FLEET_UNFINISHED] = (double)first_waiting(world) / clients;
    metrics[FLEET_PEAK_LOAD] = metrics[FLEET_PEAK_LOAD_MAX] = world->peak_calls / capacity;
    metrics[FLEET_WASTED_WORK] = finished > 0 ? (double)world->wasted / finished : 0;
    metrics[FLEET_COLLAPSED] = (double)world->late_wasted > capacity * service->horizon / 10 / 2;
}

bool outage_run(const FleetRun *run, FleetOutcome *outcome, Error *error)
{
    World world = {.run = run, .outcome = outcome};
    begin(&world);
    while (!is_overcrowded(&world) && play(&world))
        show_progress(&world, (double)world.second_end_ns);
    conclude(&world);
    agenda_free(&world.agenda);
    agenda_free(&world.cut_offs);
    server_free(&world.server);
    return !is_overcrowded(&world) ||
           fail_input(error, "the arrivals still trying passed the limit of 10,000,000; lower "
                             "--arrival-rate or --horizon");
}
