#include "sim/commands/commands.h"

#include "sim/commands/study.h"
#include "sim/commands/traffic/report.h"

typedef struct {
    TrafficOptions options;
    TrafficStudy study;
    Remedies remedies;
    const char *remedy_names[REMEDY_COUNT], *remedied_faults[MOST_FAULTS];
} Subject;

static NamedStudy labelled(const Subject *subject)
{
    return (NamedStudy){&subject->study, subject->options.fault_texts,
                        subject->options.stack_labels};
}

static NamedStudy remedies_of(const Subject *subject)
{
    return (NamedStudy){&subject->remedies.study, subject->remedied_faults, subject->remedy_names};
}

static bool find(void *context, const Execution *execution, Findings *findings, Error *error)
{
    Subject *subject = context;
    if (!traffic_study_run(&subject->study, execution, error))
        return false;
    findings->title = "Do retries help a service in trouble, or keep it down?";
    findings->main = traffic_table(
        (NamedStudy){&subject->study, subject->options.fault_texts, subject->options.stack_texts});
    findings->overview = traffic_overview(labelled(subject), "Stack");
    traffic_warn(labelled(subject), findings->warnings);
    return true;
}

static bool try_remedies(void *context, const Execution *execution, Error *error)
{
    Subject *subject = context;
    Execution trying = *execution;
    trying.task = "remedies";
    const bool ok = traffic_try_remedies(&subject->study, &trying, &subject->remedies, error);
    for (size_t r = 0; r < REMEDY_COUNT; r++)
        subject->remedy_names[r] = subject->remedies.names[r].text;
    for (size_t f = 0; f < subject->remedies.study.fault_count; f++)
        subject->remedied_faults[f] = subject->options.fault_texts[subject->remedies.faults[f]];
    return ok;
}

static void conclude(const void *context, Findings *findings)
{
    const Subject *subject = context;
    traffic_words(labelled(subject), remedies_of(subject), subject->remedies.stack, findings);
}

/* It leads with the first fault that ends in a collapse, or else the first. */
static void illustrate(const void *context, const Findings *findings, Report *report)
{
    const Subject *subject = context;
    const size_t lead = subject->remedies.faults[0];
    traffic_plot(labelled(subject), lead, "timeline", report);
    findings_add_results(findings, report);
    if (subject->remedies.study.fault_count > 0) {
        g_auto(Table) csv = traffic_table(remedies_of(subject));
        g_auto(Table) shown = traffic_overview(remedies_of(subject), "Remedy");
        g_autofree char *heading =
            g_strdup_printf("Remedies for “%s”, one at a time",
                            subject->options.stack_labels[subject->remedies.stack]);
        report_csv(report, "remedies.csv", &csv);
        report_heading(report, heading);
        report_table(report, &shown);
    }
    if (subject->study.fault_count > 1)
        report_heading(report, "The other faults");
    for (size_t fault = 0; fault < subject->study.fault_count; fault++) {
        g_autofree char *name = g_strdup_printf("timeline-%zu", fault + 1);
        if (fault != lead)
            traffic_plot(labelled(subject), fault, name, report);
    }
}

bool command_traffic(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/traffic"};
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
    g_autofree Subject *subject = g_new0(Subject, 1);
    traffic_options_add(&line, &subject->options);
    const bool ok =
        request_parse(&request, &line, WITH_SAMPLING | WITH_REPORT, argc, argv, error) &&
        traffic_options_complete(&subject->options, &subject->study, error) &&
        traffic_study_check(&subject->study, subject->options.stack_texts, request.force, error) &&
        study_conduct(&(Study){"traffic.csv", find, try_remedies, illustrate, conclude}, subject,
                      &request, error);
    g_free(subject->study.cases);
    g_free(subject->remedies.study.cases);
    traffic_options_free(&subject->options);
    request_free(&request);
    return ok;
}
