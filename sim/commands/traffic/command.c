#include "sim/commands/commands.h"

#include "common/report/caption.h"
#include "sim/commands/study.h"
#include "sim/commands/traffic/report.h"
#include "sim/targets/reading/files.h"

enum { WIDEST_LABEL = 80 };

static const double MOST_WORKERS = 1e9;
static const double LONGEST_PHASE = 1e9; /* three of them fit in the simulator's clock */

static const char *const USUAL_STACKS[][2] = {
    {"fixed:retries=0,timeout=1s", "no retries"},
    {"exponential" USUAL_RETRIES, "×2"},
    {"fibonacci" USUAL_RETRIES, "Fibonacci"},
    {"fibonacci" USUAL_RETRIES ",budget=10%", "Fibonacci with a budget"},
    {"fibonacci" USUAL_RETRIES ",breaker=50%", "Fibonacci with a breaker"}};

static const char *const USUAL_FAULTS[] = {"errors=30%", "slow=3", "down", "surge=2"};

typedef struct {
    TrafficStudy study, remedies;
    Traffic settings;
    double capacity, service_time; /* 0 if not given */
    const char *latency;
    Policy layers[MOST_STACKS][MOST_STACK_LAYERS]; /* those in use have a spec */
    Fault faults[MOST_FAULTS];
} Subject;

static bool option_stack(const Option *option, const char *value, Error *error)
{
    Subject *subject = option->target;
    TrafficStudy *study = &subject->study;
    g_auto(GStrv) specs = g_strsplit(*value ? value : " ", ">", 0);
    if (study->stack_count == MOST_STACKS)
        return fail_input(error, "too many stacks; the limit is %d in one study", MOST_STACKS);
    if (g_strv_length(specs) > MOST_STACK_LAYERS)
        return fail_input(error, "stack '%.80s' has %u layers; the limit is %d", value,
                          g_strv_length(specs), MOST_STACK_LAYERS);
    Policy *layers = subject->layers[study->stack_count];
    char *label = study->labels[study->stack_count];
    const size_t width = (WIDEST_LABEL + strlen(" > ")) / g_strv_length(specs) - strlen(" > ");
    study->stacks[study->stack_count++] = value;
    for (size_t i = 0; specs[i]; i++) {
        if (!*g_strstrip(specs[i]))
            return fail_input(error, "stack '%.80s' has an empty layer; write SPEC>SPEC", value);
        if (!policy_read(&layers[i], specs[i], error))
            return false;
        g_strlcat(label, i > 0 ? " > " : "", sizeof *study->labels);
        g_strlcat(label, label_fit(layers[i].label, width).text, sizeof *study->labels);
    }
    return true;
}

static bool option_name(const Option *option, const char *value, Error *error)
{
    TrafficStudy *study = &((Subject *)option->target)->study;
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
    Subject *subject = option->target;
    if (subject->study.fault_count == MOST_FAULTS)
        return fail_input(error, "too many faults; the limit is %d in one study", MOST_FAULTS);
    const char *equals = strchr(value, '=');
    g_autofree char *name = g_strndup(value, strcspn(value, "="));
    size_t kind = 0;
    if (!choose_name("fault", g_strstrip(name), kinds, COUNT_OF(kinds), &kind, error))
        return false;
    if ((kind == FAULT_DOWN) != !equals)
        return fail_input(error, "--fault '%.80s' %s; write errors=30%%, slow=3, down or surge=2",
                          value, equals ? "takes no size" : "needs a size");
    Fault *fault = &subject->faults[subject->study.fault_count];
    subject->study.faults[subject->study.fault_count++] = value;
    fault->kind = (FaultKind)kind;
    g_autofree char *own_name = g_strconcat("fault ", kinds[kind], NULL);
    if (kind == FAULT_ERRORS)
        return option_share(&(Option){own_name, .target = &fault->size, .max = 1}, equals + 1,
                            error);
    return !equals ||
           option_real(&(Option){own_name, .target = &fault->size, 1, 1e6}, equals + 1, error);
}

static void add_options(CommandLine *line, Subject *subject)
{
    Traffic *traffic = &subject->settings;
    traffic->workers = 0; /* not given */
    const Option own[] = {
        {"policy", "STACK", "specs joined by >, the outermost first; repeat it", option_stack,
         subject, 0, 0},
        {"name", "TEXT", "names the stack before it", option_name, subject, 0, 0},
        {"fault", "FAULT", "errors=P, slow=K, down, surge=K; repeat it", option_fault, subject, 0,
         0},
        {"rate", "R", "requests a second, or such as 500/m (1000)", option_rate, &traffic->rate,
         1e-6, 1e8},
        {"clients", "N", "processes in each layer (100)", option_count, &traffic->clients, 1,
         MOST_LAYER_CLIENTS},
        {"workers", "N", "that serve calls (60)", option_count, &traffic->workers, 1, MOST_WORKERS},
        {"capacity", "R", "calls a second, in place of --workers", option_rate, &subject->capacity,
         1e-6, 1e9},
        {"service-time", "D", "the mean of exponential times (50ms)", option_duration,
         &subject->service_time, 1e-9, 0},
        {"latency", "SPEC", "their distribution, in place of --service-time", option_text,
         &subject->latency, 0, 0},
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
        {"runs", "N", "to average over (5)", option_count, &subject->study.runs, 1, 1e9},
    };
    options_add(line, own, COUNT_OF(own));
}

/* Workers are whole. Service times bend to give the capacity exactly. */
static bool complete_service(Subject *subject, Error *error)
{
    Traffic *traffic = &subject->settings;
    if (subject->capacity > 0 && traffic->workers > 0)
        return fail_input(error,
                          "--capacity sets the number of workers; give it or --workers, not both");
    if (subject->latency && subject->service_time > 0)
        return fail_input(error,
                          "--latency sets the service time; give it or --service-time, not both");
    if (subject->latency && !recovery_parse(&traffic->latency, subject->latency, error))
        return false;
    if (subject->service_time > 0)
        traffic->latency.parameters[0] = subject->service_time;
    if (traffic->workers == 0)
        traffic->workers = USUAL_TRAFFIC.workers;
    if (subject->capacity > 0) {
        const double workers =
            round((double)traffic->workers * subject->capacity / traffic_capacity(traffic));
        traffic->workers = (uint64_t)CLAMP(workers, 1, MOST_WORKERS);
        traffic->drag = traffic_capacity(traffic) / subject->capacity - 1;
    }
    return true;
}

/* Takes what was left out from the default study, and lays out the cases. */
static bool complete(Subject *subject, Error *error)
{
    const Option option = {.target = subject};
    TrafficStudy *study = &subject->study;
    const bool has_stacks = study->stack_count > 0;
    const bool has_faults = study->fault_count > 0;
    bool ok = complete_service(subject, error);
    for (size_t i = 0; ok && !has_stacks && i < COUNT_OF(USUAL_STACKS); i++)
        ok = option_stack(&option, USUAL_STACKS[i][0], error) &&
             option_name(&option, USUAL_STACKS[i][1], error);
    for (size_t i = 0; ok && !has_faults && i < COUNT_OF(USUAL_FAULTS); i++)
        ok = option_fault(&option, USUAL_FAULTS[i], error);

    char *labels[MOST_STACKS] = {0};
    study->cases = g_new0(TrafficCase, study->fault_count * study->stack_count);
    for (size_t stack = 0; stack < study->stack_count; stack++) {
        const Policy *layers = subject->layers[stack];
        Traffic traffic = subject->settings;
        for (size_t i = 0; i < MOST_STACK_LAYERS && layers[i].spec; i++)
            traffic.layers[traffic.layer_count++] = layers[i].rule;
        for (size_t fault = 0; fault < study->fault_count; fault++) {
            traffic.fault = subject->faults[fault];
            traffic_case(study, fault, stack)->traffic = traffic;
        }
        labels[stack] = study->labels[stack];
    }
    labels_fit(labels, study->stack_count, WIDEST_LABEL);
    return ok;
}

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    TrafficStudy *study = &((Subject *)subject)->study;
    if (!traffic_study_run(study, execution, error))
        return false;
    findings->title = "Do retries help a service in trouble, or keep it down?";
    findings->main = traffic_table(study);
    findings->overview = traffic_overview(study, "Stack");
    traffic_warn(study, findings->warnings);
    return true;
}

static bool try_remedies(void *context, const Execution *execution, Findings *findings,
                         Error *error)
{
    Subject *subject = context;
    const Execution trying = execution_part(execution, "remedies", 0, 1);
    if (!traffic_try_remedies(&subject->study, &trying, &subject->remedies, error))
        return false;
    traffic_words(&subject->study, &subject->remedies, findings);
    return true;
}

/* It leads with a fault that ends in a collapse, or else the first. */
static void illustrate(const void *context, const Findings *findings, Report *report)
{
    const Subject *subject = context;
    const TrafficStudy *study = &subject->study;
    const Set collapses = traffic_collapses(study, traffic_first_collapse(study));
    const size_t lead = collapses ? (size_t)__builtin_ctz(collapses) : 0;
    traffic_plot(study, lead, "timeline", report);
    findings_add_results(findings, report);
    if (collapses) {
        g_auto(Table) csv = traffic_table(&subject->remedies);
        g_auto(Table) shown = traffic_overview(&subject->remedies, "Remedy");
        report_csv(report, "remedies.csv", &csv);
        report_heading(report, "Remedies for the first stack that collapses, one at a time");
        report_table(report, &shown);
    }
    if (study->fault_count > 1)
        report_heading(report, "The other faults");
    for (size_t fault = 0; fault < study->fault_count; fault++) {
        g_autofree char *name = g_strdup_printf("timeline-%zu", fault + 1);
        if (fault != lead)
            traffic_plot(study, fault, name, report);
    }
}

bool command_traffic(int argc, char **argv, Error *error)
{
    g_auto(Request) request = {.out = "results/traffic"};
    CommandLine line = {
        .usage = "fibsim traffic [OPTION]...",
        .summary =
            "Sends steady requests through layers of retries to a service that has a fault\n"
            "for a while, and writes a report to results/traffic. It says which stacks keep\n"
            "the service down afterwards, and what would prevent that.",
        .details = POLICY_HELP
        "\nA latency is a distribution as in 'fibsim run --help', such as constant:time=20ms.\n"
        "\nExamples:\n"
        "  fibsim traffic --policy exponential:base=100ms,retries=3,timeout=1s\n"
        "  fibsim traffic --policy 'fixed:retries=2,timeout=5s>envoy:timeout=1s'\n"
        "  fibsim traffic --rate 200 --capacity 300 --fault slow=2 --queue 500\n"
        "  fibsim traffic --latency lognormal:median=30ms,sigma=1 --cancel-on-timeout",
    };
    Subject subject = {.settings = USUAL_TRAFFIC, .study.runs = 5};
    const Study steps = {"traffic.csv", find, try_remedies, illustrate};
    add_options(&line, &subject);
    const bool ok =
        request_parse(&request, &line, WITH_SAMPLING | WITH_REPORT, argc, argv, error) &&
        complete(&subject, error) && traffic_study_check(&subject.study, request.force, error) &&
        study_conduct(&steps, &subject, &request, error);
    g_free(subject.remedies.cases);
    g_free(subject.study.cases);
    for (size_t stack = 0; stack < subject.study.stack_count; stack++)
        for (size_t i = 0; i < MOST_STACK_LAYERS; i++)
            policy_free(&subject.layers[stack][i]);
    return ok;
}
