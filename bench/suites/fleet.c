/* One run of the outage model on one core, as the fleet and its service grow together. */
#include "bench/suite.h"
#include "sim/fleet/model.h"

enum { USUAL_CLIENTS = 10000, OUTAGE_S = 60, HORIZON_S = 120 };

static const char *const specs[] = {"fixed:base=5s,jitter=full", "fibonacci:cap=1m",
                                    "fibonacci:cap=1m,jitter=full"};

static const Contender contenders[] = {
    {.name = "collapse", .variant = 0, .threads = 1, .largest_quick_n = USUAL_CLIENTS},
    {.name = "herd", .variant = 1, .threads = 1, .largest_quick_n = USUAL_CLIENTS},
    {.name = "recovery", .variant = 2, .threads = 1, .largest_quick_n = USUAL_CLIENTS}};

static const Execution execution = {.seed = 1};
static const int64_t sizes[] = {USUAL_CLIENTS, 100000, 1000000};

typedef struct {
    fibretry_policy policy;
    Service service;
    FleetRun outage;
    FleetOutcome expected;
} Trial;

static void *prepare(const Contender *contender, int64_t n, Error *error)
{
    Trial *trial = g_new0(Trial, 1);
    const uint64_t scale = (uint64_t)n / USUAL_CLIENTS;
    fibretry_policy_parse(&trial->policy, specs[contender->variant], NULL, 0, NULL);
    trial->service = USUAL_SERVICE;
    trial->service.workers *= scale;
    trial->service.queue *= scale;
    trial->service.arrival_rate *= (double)scale;
    trial->service.horizon = HORIZON_S;
    trial->outage = (FleetRun){&trial->policy,
                               (uint64_t)n,
                               0,
                               &execution,
                               &trial->service,
                               OUTAGE_S * FIBRETRY_SECOND,
                               NULL};
    if (!outage_run(&trial->outage, &trial->expected, error))
        g_clear_pointer(&trial, g_free);
    return trial;
}

static bool run(void *context, uint64_t calls)
{
    const Trial *trial = context;
    for (uint64_t i = 0; i < calls; i++) {
        FleetOutcome outcome;
        if (!outage_run(&trial->outage, &outcome, &(Error){0}) ||
            outcome.events != trial->expected.events ||
            outcome.succeeded != trial->expected.succeeded)
            return false;
    }
    return true;
}

/* Runs are seeded, so each has the same events. */
static double count_events(const void *context)
{
    return (double)((const Trial *)context)->expected.events;
}

const Suite fleet_suite = {
    .name = "fleet",
    .title = "The fleet simulator",
    .contenders = contenders,
    .contender_count = COUNT_OF(contenders),
    .specs = specs,
    .control = NO_CONTROL,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .prepare = prepare,
    .run = run,
    .release = g_free,
    .count_events = count_events,
};
