#include "sim/commands/traffic/options.h"

#include "common/report/caption.h"
#include "sim/targets/reading/files.h"

#include <string.h>

enum { WIDEST_LABEL = 64 };

static const double MOST_WORKERS = 1e9;
static const double LONGEST_PHASE = 1e9; /* three of them fit in the simulator's clock */

static const char *const USUAL_STACKS[][2] = {
    {"fixed:retries=0,timeout=1s", "no retries"},
    {"exponential" USUAL_RETRIES, "×2"},
    {"fibonacci" USUAL_RETRIES, "Fibonacci"},
    {"fibonacci" USUAL_RETRIES ",budget=10%", "Fibonacci with a budget"},
    {"fibonacci" USUAL_RETRIES ",breaker=50%", "Fibonacci with a breaker"}};

static const char *const USUAL_FAULTS[] = {"errors=30%", "slow=3", "down", "surge=2"};

static bool option_stack(const Option *option, const char *value, Error *error)
{
    TrafficOptions *options = option->target;
    TrafficStudy *study = &options->study;
    g_auto(GStrv) specs = g_strsplit(*value ? value : " ", ">", 0);
    if (study->stack_count == MOST_STACKS)
        return fail_input(error, "too many stacks; the limit is %d in one study", MOST_STACKS);
    if (g_strv_length(specs) > MOST_STACK_LAYERS)
        return fail_input(error, "stack '%.80s' has %u layers; the limit is %d", value,
                          g_strv_length(specs), MOST_STACK_LAYERS);
    Policy *layers = options->layers[study->stack_count];
    char *label = study->labels[study->stack_count];
    study->stacks[study->stack_count++] = value;
    for (size_t i = 0; specs[i]; i++) {
        if (!*g_strstrip(specs[i]))
            return fail_input(error, "stack '%.80s' has an empty layer; write SPEC>SPEC", value);
        if (!policy_read(&layers[i], specs[i], error))
            return false;
        g_autofree char *longer = g_strconcat(label, i > 0 ? " > " : "", layers[i].label, NULL);
        g_strlcpy(label, label_fit(longer, WIDEST_LABEL).text, sizeof *study->labels);
    }
    return true;
}

static bool option_name(const Option *option, const char *value, Error *error)
{
    TrafficStudy *study = &((TrafficOptions *)option->target)->study;
    if (study->stack_count == 0 || !*value)
        return fail_input(error, "--name '%.80s' names nothing; put some text after each --policy",
                          value);
    g_strlcpy(study->labels[study->stack_count - 1], label_fit(value, WIDEST_LABEL).text,
              sizeof *study->labels);
    return true;
}

static bool option_fault(const Option *option, const char *value, Error *error)
{
    static const char *const kinds[] = {[FAULT_ERRORS] = "errors",
                                        [FAULT_SLOW] = "slow",
                                        [FAULT_DOWN] = "down",
                                        [FAULT_SURGE] = "surge"};
    TrafficOptions *options = option->target;
    if (options->study.fault_count == MOST_FAULTS)
        return fail_input(error, "too many faults; the limit is %d in one study", MOST_FAULTS);
    const char *equals = strchr(value, '=');
    g_autofree char *name = g_strndup(value, strcspn(value, "="));
    size_t kind = 0;
    if (!choose_name("fault", g_strstrip(name), kinds, COUNT_OF(kinds), &kind, error))
        return false;
    if ((kind == FAULT_DOWN) != !equals)
        return fail_input(error, "--fault '%.80s' %s; write errors=30%%, slow=3, down or surge=2",
                          value, equals ? "takes no size" : "needs a size");
    Fault *fault = &options->faults[options->study.fault_count];
    options->study.faults[options->study.fault_count++] = value;
    fault->kind = (FaultKind)kind;
    if (kind == FAULT_ERRORS)
        return option_share(&(Option){.name = "fault errors", .target = &fault->size, .max = 1},
                            equals + 1, error);
    return !equals ||
           option_real(&(Option){.name = kind == FAULT_SLOW ? "fault slow" : "fault surge",
                                 .target = &fault->size,
                                 .min = 1,
                                 .max = 1e6},
                       equals + 1, error);
}

void traffic_options_add(CommandLine *line, TrafficOptions *options)
{
    *options = (TrafficOptions){.settings = traffic_usual(), .study.runs = 5};
    Traffic *traffic = &options->settings;
    traffic->workers = 0; /* not given */
    const Option own[] = {
        {"policy", "STACK", "specs joined by >, the outermost first; repeat it", option_stack,
         options, 0, 0},
        {"name", "TEXT", "names the stack before it", option_name, options, 0, 0},
        {"fault", "FAULT", "errors=P, slow=K, down, surge=K; repeat it", option_fault, options, 0,
         0},
        {"rate", "R", "requests a second, or such as 500/m (1000)", option_rate, &traffic->rate,
         1e-6, 1e8},
        {"clients", "N", "processes in each layer (100)", option_count, &traffic->clients, 1,
         MOST_LAYER_CLIENTS},
        {"workers", "N", "that serve calls (60)", option_count, &traffic->workers, 1, MOST_WORKERS},
        {"capacity", "R", "calls a second, in place of --workers", option_rate, &options->capacity,
         1e-6, 1e9},
        {"service-time", "D", "the mean of exponential times (50ms)", option_duration,
         &options->service_time, 1e-9, 0},
        {"latency", "SPEC", "their distribution, in place of --service-time", option_text,
         &options->latency, 0, 0},
        {"queue", "N", "places to wait for a worker (2000)", option_count, &traffic->queue, 0, 0},
        {"failure-rate", "P", "of calls served without the fault (0)", option_share,
         &traffic->failure_rate, 0, 0.999},
        {"warm-up", "D", "before the fault (10s)", option_duration, &traffic->warm_up, 0,
         LONGEST_PHASE},
        {"fault-time", "D", "that the fault lasts (1m)", option_duration, &traffic->fault_time,
         1e-9, LONGEST_PHASE},
        {"horizon", "D", "to watch after the fault (2m)", option_duration, &traffic->horizon, 1e-9,
         LONGEST_PHASE},
        {"cancel-on-timeout", NULL, "end all work below an attempt that times out", option_flag,
         &traffic->cancels, 0, 0},
        {"runs", "N", "to average over (5)", option_count, &options->study.runs, 1, 1e9},
    };
    options_add(line, own, COUNT_OF(own));
}

/* Workers are whole. An exponential service time bends to give the capacity exactly. */
static bool complete_service(TrafficOptions *options, Error *error)
{
    Traffic *traffic = &options->settings;
    if (options->capacity > 0 && traffic->workers > 0)
        return fail_input(error,
                          "--capacity sets the number of workers; give it or --workers, not both");
    if (options->latency && options->service_time > 0)
        return fail_input(error,
                          "--latency sets the service time; give it or --service-time, not both");
    if (options->latency && !recovery_parse(&traffic->latency, options->latency, error))
        return false;
    if (options->service_time > 0)
        traffic->latency.parameters[0] = options->service_time;
    if (traffic->workers == 0)
        traffic->workers = traffic_usual().workers;
    if (options->capacity > 0) {
        const double workers =
            round((double)traffic->workers * options->capacity / traffic_capacity(traffic));
        traffic->workers = (uint64_t)CLAMP(workers, 1, MOST_WORKERS);
        if (!options->latency)
            traffic->latency.parameters[0] = (double)traffic->workers / options->capacity;
    }
    return true;
}

bool traffic_options_complete(TrafficOptions *options, Error *error)
{
    const Option option = {.target = options};
    TrafficStudy *study = &options->study;
    const bool has_stacks = study->stack_count > 0;
    const bool has_faults = study->fault_count > 0;
    bool ok = complete_service(options, error);
    for (size_t i = 0; ok && !has_stacks && i < COUNT_OF(USUAL_STACKS); i++)
        ok = option_stack(&option, USUAL_STACKS[i][0], error) &&
             option_name(&option, USUAL_STACKS[i][1], error);
    for (size_t i = 0; ok && !has_faults && i < COUNT_OF(USUAL_FAULTS); i++)
        ok = option_fault(&option, USUAL_FAULTS[i], error);

    char *labels[MOST_STACKS] = {0};
    study->cases = g_new0(TrafficCase, study->fault_count * study->stack_count);
    for (size_t stack = 0; stack < study->stack_count; stack++) {
        const Policy *layers = options->layers[stack];
        Traffic traffic = options->settings;
        for (size_t i = 0; i < MOST_STACK_LAYERS && layers[i].spec; i++)
            traffic.layers[traffic.layer_count++] = layers[i].rule;
        for (size_t fault = 0; fault < study->fault_count; fault++) {
            traffic.fault = options->faults[fault];
            traffic_case(study, fault, stack)->traffic = traffic;
        }
        labels[stack] = study->labels[stack];
    }
    labels_fit(labels, study->stack_count, WIDEST_LABEL);
    return ok;
}

void traffic_options_free(TrafficOptions *options)
{
    for (size_t stack = 0; stack < options->study.stack_count; stack++)
        for (size_t i = 0; i < MOST_STACK_LAYERS; i++)
            policy_free(&options->layers[stack][i]);
    g_free(options->study.cases);
}
