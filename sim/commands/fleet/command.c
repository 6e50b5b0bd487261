#include "sim/commands/commands.h"

#include "sim/commands/fleet/report.h"
#include "sim/commands/study.h"

static const char *const OUTAGE_POLICIES[] = {"fixed:base=5s",
                                              "fixed:base=5s,jitter=full",
                                              "fibonacci:cap=1m",
                                              "fibonacci:cap=1m,jitter=full",
                                              "exponential:cap=1m",
                                              "exponential:cap=1m,jitter=full",
                                              NULL};
static const char *const OUTAGE_RECOVERIES[] = {"uniform:min=1m,max=3m", NULL};

/* The AWS article's five, and the two that it left out. */
static const char *const CONTENTION_POLICIES[] = {"fixed:base=0",
                                                  "exponential:base=10ms,cap=2s",
                                                  "exponential:base=10ms,cap=2s,jitter=equal",
                                                  "exponential:base=10ms,cap=2s,jitter=full",
                                                  "exponential:base=5ms,cap=2s,jitter=decorrelated",
                                                  "fibonacci:base=10ms,cap=2s",
                                                  "fibonacci:base=10ms,cap=2s,jitter=full",
                                                  NULL};

static bool option_model(const Option *option, const char *value, Error *error)
{
    static const char *const names[] = {
        [MODEL_OUTAGE] = "outage", [MODEL_CONTENTION] = "contention"};
    size_t index = 0;
    const bool known = choose_name("model", value, names, COUNT_OF(names), &index, error);
    *(FleetModel *)option->target = (FleetModel)index;
    return known;
}

static bool add_size(Fleet *fleet, uint64_t size, Error *error)
{
    size_t place = 0;
    while (place < fleet->size_count && fleet->sizes[place] < size)
        place++;
    if (place < fleet->size_count && fleet->sizes[place] == size)
        return true;
    if (fleet->size_count == MOST_FLEET_SIZES)
        return fail_input(error, "--clients has too many values; the limit is %d",
                          MOST_FLEET_SIZES);
    memmove(&fleet->sizes[place + 1], &fleet->sizes[place],
            (fleet->size_count++ - place) * sizeof *fleet->sizes);
    fleet->sizes[place] = size;
    return true;
}

static bool option_sizes(const Option *option, const char *value, Error *error)
{
    g_auto(GStrv) sizes = g_strsplit(value, ",", 0);
    for (char **text = sizes; *text; text++) {
        uint64_t size = 0;
        Option one = *option;
        one.target = &size;
        if (!option_count(&one, *text, error) || !add_size(option->target, size, error))
            return false;
    }
    return true;
}

static bool option_timeout(const Option *option, const char *value, Error *error)
{
    *(double *)option->target = HUGE_VAL;
    return g_ascii_strcasecmp(value, "none") == 0 || option_duration(option, value, error);
}

static void add_options(CommandLine *line, Fleet *fleet, double *capacity)
{
    Service *service = &fleet->service;
    service->workers = 0; /* not given */
    const Option own[] = {
        {"model", "NAME", "outage or contention (outage)", option_model, &fleet->model, 0, 0},
        {"clients", "N,...", "that fail together at time 0 (10000)", option_sizes, fleet, 1,
         MOST_LIVE_CLIENTS},
        {"runs", "N", "to average over (10; --find-cap 60; contention 400)", option_count,
         &fleet->runs, 1, 1e9},
        {"workers", "N", "that serve calls (50)", option_count, &service->workers, 1, MOST_WORKERS},
        {"capacity", "R", "calls a second, in place of --workers", option_rate, capacity, 1e-6,
         1e9},
        {"service-time", "D", "of one call, on average (50ms)", option_duration,
         &service->service_time, 1e-9, 0},
        {"queue", "N", "places to wait for a worker (10000)", option_count, &service->queue, 0, 0},
        {"timeout", "D", "for a policy without timeout=, or none (1s)", option_timeout,
         &service->timeout, 1e-9, 0},
        {"cancel-on-timeout", NULL, "the server drops a call that times out", option_flag,
         &service->cancel_on_timeout, 0, 0},
        {"arrival-rate", "R", "new clients a second (10)", option_rate, &service->arrival_rate, 0,
         1e8},
        {"budget", "B", "retry tokens for each client, such as 0.1", option_real, &service->budget,
         0, 1e9},
        {"horizon", "D", "to watch after the recovery (15m)", option_duration, &service->horizon,
         1e-9, LONGEST_FLEET_TIME},
        {"find-cap", NULL, "search for each policy's smallest safe cap", option_flag,
         &fleet->find_cap, 0, 0},
        {"max-load", "L", "of capacity that --find-cap allows, such as 80%", option_load,
         &fleet->max_load, 1e-6, 1e9},
    };
    options_add(line, own, COUNT_OF(own));
}

static bool is_usual(const Service *service)
{
    const Service *usual = &USUAL_SERVICE;
    return service->workers == usual->workers && service->queue == usual->queue &&
           service->service_time == usual->service_time && service->timeout == usual->timeout &&
           service->arrival_rate == usual->arrival_rate && service->horizon == usual->horizon &&
           isnan(service->budget) && !service->cancel_on_timeout;
}

/* Refuses what the model has no use for, and fills in its default workers, sizes and runs. */
static bool complete(Fleet *fleet, double capacity, size_t recovery_count, Error *error)
{
    const bool is_outage = fleet->model == MODEL_OUTAGE;
    Service *service = &fleet->service;
    if (capacity > 0 && service->workers > 0)
        return fail_input(error,
                          "--capacity sets the number of workers; give it or --workers, not both");
    if (capacity > 0)
        service_set_capacity(service, capacity);
    else if (service->workers == 0)
        service->workers = USUAL_SERVICE.workers;
    if (fleet->max_load > 0 && !fleet->find_cap)
        return fail_input(error, "--max-load limits the search for a cap; add --find-cap");
    if (!is_outage && (recovery_count > 0 || fleet->find_cap || capacity > 0 || !is_usual(service)))
        return fail_input(error, "--model contention has no outage and no server; give it only "
                                 "--policy, --clients and --runs");
    if (fleet->runs == 0)
        fleet->runs = fleet->find_cap ? RUNS_FOR_A_CAP : is_outage ? 10 : 400;
    return fleet->size_count > 0 || option_sizes(&(Option){.name = "clients", .target = fleet},
                                                 is_outage ? "10000" : "10,25,50,75,100", error);
}

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Fleet *fleet = subject;
    if (!fleet_simulate(fleet, execution, error))
        return false;
    findings->title = fleet->model == MODEL_OUTAGE
                          ? "What happens when many clients retry?"
                          : "What happens when clients compete for one row?";
    findings->main = fleet_table(fleet);
    findings->overview = fleet_overview(fleet);
    fleet_words(fleet, findings);
    return true;
}

static void illustrate(const void *fleet, const Findings *findings, Report *report)
{
    fleet_plot(fleet, report);
    findings_add_results(findings, report);
}

bool command_fleet(int argc, char **argv, Error *error)
{
    g_auto(Request) request = {.out = "results/fleet"};
    CommandLine line = {
        .usage = "fibsim fleet [OPTION]...",
        .summary = "Simulates many clients that retry against one service, and writes a report to\n"
                   "results/fleet. In the outage model the service comes back with limited\n"
                   "capacity; in the contention model clients compete to update one row.",
        .details =
            POLICY_HELP "\n" RECOVERY_HELP "\nExamples:\n"
                        "  fibsim fleet --policy grpc --policy fixed:base=5s --budget 0.1\n"
                        "  fibsim fleet --clients 50000 --capacity 2000 --cancel-on-timeout\n"
                        "  fibsim fleet --policy fibonacci:jitter=full --find-cap --max-load 80%\n"
                        "  fibsim fleet --model contention --clients 10,50,100",
    };
    Fleet fleet = {
        .service = USUAL_SERVICE, .policies = request.policies, .scenarios = request.scenarios};
    double capacity = 0;
    add_options(&line, &fleet, &capacity);
    bool ok =
        request_parse(&request, &line, WITH_EVERYTHING & ~(unsigned)WITH_TRIALS, argc, argv,
                      error) &&
        complete(&fleet, capacity, request.scenario_count, error) &&
        request_default_policies(
            &request, fleet.model == MODEL_OUTAGE ? OUTAGE_POLICIES : CONTENTION_POLICIES, error) &&
        request_default_recoveries(&request, OUTAGE_RECOVERIES, error);
    fleet.policy_count = request.policy_count;
    fleet.scenario_count = request.scenario_count;
    fleet.with_timelines = !request.csv;
    fleet_prepare(&fleet);
    ok = ok && fleet_check(&fleet, request.seed, request.force, error) &&
         study_conduct(&(Study){"fleet.csv", find, NULL, illustrate}, &fleet, &request, error);
    fleet_free(&fleet);
    return ok;
}
