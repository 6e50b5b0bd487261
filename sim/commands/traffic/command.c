#include "sim/commands/commands.h"

#include "sim/commands/study.h"
#include "sim/commands/traffic/options.h"
#include "sim/commands/traffic/report.h"

typedef struct {
    TrafficStudy *study;
    TrafficStudy remedies;
} Subject;

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    TrafficStudy *study = ((Subject *)subject)->study;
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
    if (!traffic_try_remedies(subject->study, &trying, &subject->remedies, error))
        return false;
    traffic_words(subject->study, &subject->remedies, findings);
    return true;
}

/* It leads with a fault that ends in a collapse, or else the first. */
static void illustrate(const void *context, const Findings *findings, Report *report)
{
    const Subject *subject = context;
    const TrafficStudy *study = subject->study;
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
    TrafficOptions options;
    Subject subject = {.study = &options.study};
    const Study steps = {"traffic.csv", find, try_remedies, illustrate};
    traffic_options_add(&line, &options);
    const bool ok =
        request_parse(&request, &line, WITH_SAMPLING | WITH_REPORT, argc, argv, error) &&
        traffic_options_complete(&options, error) &&
        traffic_study_check(&options.study, request.force, error) &&
        study_conduct(&steps, &subject, &request, error);
    g_free(subject.remedies.cases);
    traffic_options_free(&options);
    request_free(&request);
    return ok;
}
