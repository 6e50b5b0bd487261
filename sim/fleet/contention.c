/* The model of Marc Brooker's "Exponential Backoff and Jitter": each client updates a row once. */
#include "sim/fleet/model.h"
#include "sim/fleet/retrier.h"

#include <gsl/gsl_randist.h>

/* The row's versions count from 1, which leaves 0 for a client whose read is on its way. */
enum { READING = 0, FIRST_VERSION = 1, EVENTS_BETWEEN_REPORTS = 1 << 16 };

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
    Agenda restarted = {0};
    while (agenda_next_ns(&world->agenda) != UINT64_MAX) {
        Client client = {.event = agenda_take(&world->agenda)};
        shift(&client, now_ns);
        agenda_add(&restarted, &client.event);
    }
    agenda_free(&world->agenda);
    world->agenda = restarted;
    world->origin_ns += (double)now_ns;
    shift(current, now_ns);
}

static void on_read(World *world, Client *client)
{
    client->version_read = world->version;
    client->due_ns += message_ns(world);
    client->due_ns += message_ns(world);
    agenda_add(&world->agenda, &client->event);
}

static void on_write(World *world, Client *client)
{
    const uint64_t told_ns = client->due_ns + message_ns(world);
    const double spent_ns = world->origin_ns + (double)told_ns; /* every client began at 0 */
    const double first_failure_ns =
        client->retry > 0 ? world->origin_ns + (double)client->failed_ns : spent_ns;
    const bool is_written = client->version_read == world->version;
    world->calls++;
    world->version += is_written;
    const bool is_in_time =
        fibretry_may_wait(world->retrier.policy, (int64_t)fmin(spent_ns, LONGEST_NS), 0);
    if (is_in_time && is_written) {
        world->completion_ns = fmax(world->completion_ns, spent_ns);
    } else if (is_in_time && retrier_back_off(&world->retrier, client, told_ns,
                                              (uint64_t)CLAMP(first_failure_ns, 0, LONGEST_NS))) {
        client->version_read = READING;
        client->due_ns += message_ns(world);
        agenda_add(&world->agenda, &client->event);
    } else {
        world->gave_up++;
    }
}

FleetOutcome contention_run(const FleetRun *run)
{
    Random random = random_stream(run->execution->seed, STREAM_SERVICE, run->number);
    World world = {.retrier = retrier_of(run->policy, run->execution->seed, run->number),
                   .network = random_for_gsl(&random),
                   .version = FIRST_VERSION};
    for (uint64_t i = 0; i < run->clients; i++)
        agenda_add(&world.agenda,
                   &(Client){.due_ns = message_ns(&world), .version_read = READING}.event);

    FleetOutcome outcome = {0};
    const double clients = (double)run->clients;
    while (agenda_next_ns(&world.agenda) != UINT64_MAX) {
        Client client = {.event = agenda_take(&world.agenda)};
        if (client.due_ns >= LATE_NS)
            restart_clock(&world, &client);
        (client.version_read == READING ? on_read : on_write)(&world, &client);
        if (outcome.events++ % EVENTS_BETWEEN_REPORTS == 0)
            execution_progress(run->execution, (world.version - FIRST_VERSION) / clients);
    }
    outcome.metrics[FLEET_CALLS] = (double)world.calls;
    outcome.metrics[FLEET_COMPLETION] = world.completion_ns / NS_PER_SECOND;
    outcome.metrics[FLEET_GAVE_UP] = (double)world.gave_up / clients;
    agenda_free(&world.agenda);
    return outcome;
}
