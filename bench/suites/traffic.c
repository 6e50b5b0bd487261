/* One run of steady traffic on one core, against a plain simulator, at two rates. */
#include "bench/suite.h"
#include "bench/suites/plain_traffic.h"
#include "sim/traffic/study.h"

enum { PLAIN_COLLAPSE, PLAIN_BUDGET, COLLAPSE, BUDGET };

/* At these rates some events fall in one nanosecond, and the two may take those in either order. */
static const double AGREEMENT = 0.01;

static const int64_t sizes[] = {1000, 10000};

static const Contender contenders[] = {
    {.name = "plain-collapse", .variant = PLAIN_COLLAPSE, .threads = 1, .largest_quick_n = 1000},
    {.name = "plain-budget", .variant = PLAIN_BUDGET, .threads = 1, .largest_quick_n = 1000},
    {.name = "collapse", .variant = COLLAPSE, .threads = 1, .largest_quick_n = 1000},
    {.name = "budget", .variant = BUDGET, .threads = 1, .largest_quick_n = 1000}};

static const Ratio ratios[] = {{"a collapse", COLLAPSE, PLAIN_COLLAPSE},
                               {"a budget", BUDGET, PLAIN_BUDGET}};

typedef struct {
    Traffic traffic;
    bool is_plain;
    TrafficOutcome expected;
} Trial;

static void *prepare(const Contender *contender, int64_t n, Error *error)
{
    Trial *trial = g_new(Trial, 1);
    *trial = (Trial){.traffic = USUAL_TRAFFIC, .is_plain = contender->variant < COLLAPSE};
    Traffic *traffic = &trial->traffic;
    const uint64_t scale = (uint64_t)((double)n / traffic->rate);
    traffic->rate = (double)n;
    traffic->workers *= scale;
    traffic->queue *= scale;
    traffic->fault = (Fault){FAULT_ERRORS, 0.3};
    const bool has_budget = contender->variant == BUDGET || contender->variant == PLAIN_BUDGET;
    const char *spec =
        has_budget ? "fibonacci" USUAL_RETRIES ",budget=10%" : "fibonacci" USUAL_RETRIES;
    fibretry_policy_parse(&traffic->layers[traffic->layer_count++], spec, NULL, 0, NULL);
    if (!traffic_simulate(traffic, 0, &(Execution){.seed = 1}, NULL, &trial->expected, error))
        g_clear_pointer(&trial, g_free);
    return trial;
}

static bool run(void *context, uint64_t calls)
{
    const Trial *trial = context;
    TrafficOutcome outcome = trial->expected;
    for (uint64_t i = 0; i < calls; i++) {
        if (trial->is_plain)
            outcome = plain_traffic(&trial->traffic, 1, 0);
        else if (!traffic_simulate(&trial->traffic, 0, &(Execution){.seed = 1}, NULL, &outcome,
                                   &(Error){0}))
            return false;
    }
    return fabs((double)outcome.calls / (double)trial->expected.calls - 1) < AGREEMENT;
}

const Suite traffic_suite = {
    .name = "traffic",
    .title = "The traffic simulator against a plain one",
    .contenders = contenders,
    .contender_count = COUNT_OF(contenders),
    .control = NO_CONTROL,
    .sizes = sizes,
    .size_count = COUNT_OF(sizes),
    .prepare = prepare,
    .run = run,
    .release = g_free,
    .ratios = ratios,
    .ratio_count = COUNT_OF(ratios),
};
