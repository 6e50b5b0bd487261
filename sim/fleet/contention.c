#include "sim/fleet/contention.h"

#include "sim/fleet/retrier.h"
#include "sim/model/recovery.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* A client's note is READING, or else one more than the version that its write expects. */
enum { READING = 0, EVENTS_BETWEEN_REPORTS = 1 << 16 };

static const double NETWORK_MEAN_NS = 10e6;
static const double NETWORK_DEVIATION_NS = 2e6;
static const uint64_t LATE_NS = UINT64_C(1) << 62;

typedef struct {
    Agenda agenda;
    Retrier retrier;
    gsl_rng network;
    uint32_t version;
    uint64_t calls, gave_up;
    double origin_ns; /* of the agenda's clock */
    double completion_ns;
} World;

static uint64_t message_ns(World *world)
{
    const double noise = gsl_ran_gaussian_ziggurat(&world->network, NETWORK_DEVIATION_NS);
    return (uint64_t)(fabs(NETWORK_MEAN_NS + noise) + 0.5);
}

static void shift(Client *client, uint64_t by_ns)
{
    const uint64_t elapsed_ns = by_ns - (uint64_t)client->failed_ns;
    client->due_ns -= by_ns;
    client->failed_ns = elapsed_ns < INT64_MAX ? -(int64_t)elapsed_ns : -INT64_MAX;
}

/* Uncapped delays reach centuries, so the clock starts again at this client before it overflows. */
static void restart_clock(World *world, Client *current)
{
    const uint64_t now_ns = current->due_ns;
    Agenda restarted = {.failed = world->agenda.failed};
    while (agenda_next_ns(&world->agenda) != UINT64_MAX) {
        Client client = agenda_take(&world->agenda);
        shift(&client, now_ns);
        agenda_add(&restarted, &client);
    }
    agenda_free(&world->agenda);
    world->agenda = restarted;
    world->origin_ns += (double)now_ns;
    shift(current, now_ns);
}

static void on_read(World *world, Client *client)
{
    client->note = world->version + 1;
    client->due_ns += message_ns(world);
    client->due_ns += message_ns(world);
    agenda_add(&world->agenda, client);
}

static void on_write(World *world, Client *client)
{
    const uint64_t told_ns = client->due_ns + message_ns(world);
    world->calls++;
    if (client->note == world->version + 1) {
        world->version++;
        world->completion_ns = fmax(world->completion_ns, world->origin_ns + (double)told_ns);
    } else if (retrier_back_off(&world->retrier, client, told_ns)) {
        client->note = READING;
        client->due_ns += message_ns(world);
        agenda_add(&world->agenda, client);
    } else {
        world->gave_up++;
    }
}

bool contention_run(const FleetRun *run, const Execution *execution, FleetOutcome *outcome,
                    Error *error)
{
    Random random = random_stream(run->seed, STREAM_SERVICE, run->number);
    World world = {.retrier = retrier_of(run->policy, run->seed, run->number),
                   .network = random_for_gsl(&random)};
    for (uint64_t i = 0; i < run->clients && !world.agenda.failed; i++)
        agenda_add(&world.agenda, &(Client){.due_ns = message_ns(&world), .note = READING});

    *outcome = (FleetOutcome){0};
    const double clients = (double)run->clients;
    while (agenda_next_ns(&world.agenda) != UINT64_MAX && !world.agenda.failed) {
        Client client = agenda_take(&world.agenda);
        if (client.due_ns >= LATE_NS)
            restart_clock(&world, &client);
        (client.note == READING ? on_read : on_write)(&world, &client);
        if (outcome->events++ % EVENTS_BETWEEN_REPORTS == 0 && execution)
            execution_progress(execution, world.version / clients);
    }
    outcome->metrics[FLEET_CALLS] = (double)world.calls;
    outcome->metrics[FLEET_COMPLETION] = world.completion_ns / NS_PER_SECOND;
    outcome->metrics[FLEET_GAVE_UP] = (double)world.gave_up / clients;
    const bool ok = !world.agenda.failed || fail_memory(error);
    agenda_free(&world.agenda);
    return ok;
}
