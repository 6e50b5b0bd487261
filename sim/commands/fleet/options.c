#include "sim/commands/fleet/options.h"

#include <string.h>

static bool option_model(const Option *option, const char *value, Error *error)
{
    static const char *const names[] = {
        [MODEL_OUTAGE] = "outage", [MODEL_CONTENTION] = "contention"};
    size_t index = 0;
    const bool known = choose_name("model", value, names, COUNT_OF(names), &index, error);
    *(FleetModel *)option->target = (FleetModel)index;
    return known;
}

static bool add_size(FleetOptions *options, uint64_t size, Error *error)
{
    size_t place = 0;
    while (place < options->size_count && options->sizes[place] < size)
        place++;
    if (place < options->size_count && options->sizes[place] == size)
        return true;
    if (options->size_count == MOST_FLEET_SIZES)
        return fail_input(error, "--clients has too many values; the limit is %d",
                          MOST_FLEET_SIZES);
    memmove(&options->sizes[place + 1], &options->sizes[place],
            (options->size_count++ - place) * sizeof *options->sizes);
    options->sizes[place] = size;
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

/* Unlike a share, a load may be 1.5. */
bool option_load(const Option *option, const char *value, Error *error)
{
    return (strchr(value, '%') ? option_share : option_real)(option, value, error);
}

void fleet_options_add(CommandLine *line, FleetOptions *options)
{
    *options = (FleetOptions){.model = MODEL_OUTAGE, .service = USUAL_SERVICE};
    Service *service = &options->service;
    service->workers = 0; /* not given */
    const Option own[] = {
        {"model", "NAME", "outage or contention (outage)", option_model, &options->model, 0, 0},
        {"clients", "N,...", "that fail together at time 0 (10000)", option_sizes, options, 1,
         MOST_LIVE_CLIENTS},
        {"runs", "N", "to average over (10; --find-cap 60; contention 400)", option_count,
         &options->runs, 1, 1e9},
        {"workers", "N", "that serve calls (50)", option_count, &service->workers, 1, MOST_WORKERS},
        {"capacity", "R", "calls a second, in place of --workers", option_rate, &options->capacity,
         1e-6, 1e9},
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
         &options->find_cap, 0, 0},
        {"max-load", "L", "of capacity that --find-cap allows, such as 80%", option_load,
         &options->max_load, 1e-6, 1e9},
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

bool fleet_options_complete(FleetOptions *options, size_t recovery_count, Error *error)
{
    const bool is_outage = options->model == MODEL_OUTAGE;
    Service *service = &options->service;
    if (options->capacity > 0 && service->workers > 0)
        return fail_input(error,
                          "--capacity sets the number of workers; give it or --workers, not both");
    if (options->capacity > 0)
        service_set_capacity(service, options->capacity);
    else if (service->workers == 0)
        service->workers = USUAL_SERVICE.workers;
    if (options->max_load > 0 && !options->find_cap)
        return fail_input(error, "--max-load limits the search for a cap; add --find-cap");
    if (!is_outage &&
        (recovery_count > 0 || options->find_cap || options->capacity > 0 || !is_usual(service)))
        return fail_input(error, "--model contention has no outage and no server; give it only "
                                 "--policy, --clients and --runs");
    if (options->runs == 0 && options->find_cap)
        options->runs = RUNS_FOR_A_CAP;
    if (options->runs == 0)
        options->runs = is_outage ? 10 : 400;
    return options->size_count > 0 || option_sizes(&(Option){.name = "clients", .target = options},
                                                   is_outage ? "10000" : "10,25,50,75,100", error);
}
