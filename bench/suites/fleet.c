/* One run of the outage model on one core, as the fleet and its service grow together. */
#include "bench/report/output.h"
#include "bench/suite.h"
#include "sim/fleet/outage.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_CLIENTS = 10000, LARGEST = 1000000, TARGET_MILLIONS = 10, TARGET_SLOWDOWN = 20 };

static const char *const specs[] = {"fixed:base=5s,jitter=full", "fibonacci:cap=1m",
                                    "fibonacci:cap=1m,jitter=full"};

static const Contender contenders[] = {
    {.name = "collapse",
     .variant = 0,
     .threads = 1,
     .largest_n = LARGEST,
     .largest_quick_n = USUAL_CLIENTS},
    {.name = "herd",
     .variant = 1,
     .threads = 1,
     .largest_n = LARGEST,
     .largest_quick_n = USUAL_CLIENTS},
    {.name = "recovery",
     .variant = 2,
     .threads = 1,
     .largest_n = LARGEST,
     .largest_quick_n = USUAL_CLIENTS},
};

static const int64_t sizes[] = {USUAL_CLIENTS, 100000, LARGEST};

/* Runs are seeded, so each has the same events. Preparing a job counts them for the report. */
static double events_of[COUNT_OF(contenders)][COUNT_OF(sizes)];

typedef struct {
    fibretry_policy policy;
    Service service;
    Outage outage;
    FleetOutcome expected;
} Trial;

static void *prepare(const Contender *contender, int64_t n, Error *error)
{
    Trial *trial = calloc(1, sizeof *trial);
    if (!trial) {
        (void)fail_memory(error);
        return NULL;
    }
    const uint64_t scale = (uint64_t)n / USUAL_CLIENTS;
    fibretry_policy_parse(&trial->policy, specs[contender->variant], NULL, 0, NULL);
    trial->service = USUAL_SERVICE;
    trial->service.workers *= scale;
    trial->service.queue *= scale;
    trial->service.arrival_rate *= (double)scale;
    trial->service.horizon = 120;
    trial->outage = (Outage){.run = {&trial->policy, (uint64_t)n, 1, 0},
                             .service = &trial->service,
                             .recovery_ns = 60 * FIBRETRY_SECOND};
    if (!outage_run(&trial->outage, &trial->expected, error)) {
        free(trial);
        return NULL;
    }
    events_of[contender->variant][lround(log10((double)scale))] = (double)trial->expected.events;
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

static double millions_a_second(Curve curve, size_t contender, size_t size)
{
    return 1e3 * events_of[contender][size] / curve.rows[size].ns.median;
}

static double slowdown(Curve curve, size_t size)
{
    return size > 0 ? curve.rows[size].ns.median / curve.rows[size - 1].ns.median : (double)NAN;
}

static void conclude(const Suite *suite, const Timings *timings, Text *verdict)
{
    double slowest = HUGE_VAL;
    double worst_slowdown = NAN;
    for (size_t c = 0; c < suite->contender_count; c++) {
        const Curve curve = suite_curve(suite, c, timings);
        slowest = fmin(slowest, millions_a_second(curve, c, 0));
        for (size_t size = 0; size < curve.count; size++)
            worst_slowdown = fmax(worst_slowdown, slowdown(curve, size));
    }
    text_format(
        verdict,
        "A fleet of 10,000 runs at %s million events a second or more on one core, which %s "
        "the target of %d million.",
        show_number(slowest).text, slowest >= TARGET_MILLIONS ? "meets" : "misses",
        TARGET_MILLIONS);
    if (!isnan(worst_slowdown))
        text_format(verdict,
                    " Ten times the clients and capacity take at most %s times as long, which %s "
                    "the target of %d.",
                    show_number(worst_slowdown).text,
                    worst_slowdown <= TARGET_SLOWDOWN ? "meets" : "misses", TARGET_SLOWDOWN);
    text_add(verdict, "\n");
}

static void present(const Suite *suite, const Timings *timings, Output *output)
{
    Table table =
        table_make("Case,Policy,>Clients,>Events,>Time,>Million a second,>Against a tenth");
    for (size_t c = 0; c < COUNT_OF(contenders); c++) {
        const Curve curve = suite_curve(suite, c, timings);
        for (size_t size = 0; size < curve.count; size++) {
            table_text(&table, size == 0 ? contenders[c].name : "");
            table_text(&table, size == 0 ? specs[c] : "");
            table_text(&table, show_number((double)curve.rows[size].n).text);
            table_text(&table, show_number(events_of[c][size]).text);
            table_text(&table, show_ns(curve.rows[size].ns.median).text);
            table_text(&table, show_number(millions_a_second(curve, c, size)).text);
            table_text(&table, show_number(slowdown(curve, size)).text);
        }
    }
    output_section(output, suite->title, table);
}

const Suite fleet_suite = {
    .name = "fleet",
    .title = "The fleet simulator",
    .contenders = contenders,
    .contender_count = COUNT_OF(contenders),
    .control = NO_CONTROL,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .prepare = prepare,
    .run = run,
    .release = free,
    .conclude = conclude,
    .present = present,
};
