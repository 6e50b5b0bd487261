#include "sim/commands/commands.h"

#include "sim/commands/libraries/report.h"
#include "sim/commands/study.h"

static const char *const DEFAULT_RECOVERIES[] = {"uniform:max=30s", "github-incidents", NULL};

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Comparison *comparison = subject;
    (void)error;
    comparison_run(comparison, execution);
    libraries_findings(comparison, findings);
    return true;
}

static bool add_presets(Request *request, Error *error)
{
    for (size_t i = 0; fibretry_preset_at(i); i++)
        if (!request_add_policy(request, fibretry_preset_at(i)->name, error))
            return false;
    return true;
}

bool command_libraries(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/libraries"};
    CommandLine line = {
        .usage = "fibsim libraries [OPTION]...",
        .summary = "Shows how real libraries' defaults fare on a short outage and on GitHub's\n"
                   "incidents, and writes a report to results/libraries. A --policy is ranked\n"
                   "among them.",
        .details = RECOVERY_HELP "\nExamples:\n"
                                 "  fibsim libraries --policy fibonacci:cap=1m,jitter=full\n"
                                 "  fibsim libraries --history incidents.csv",
    };
    Comparison comparison = {0};
    const bool ok = request_parse(&request, &line, WITH_EVERYTHING, argc, argv, error) &&
                    add_presets(&request, error) &&
                    request_default_recoveries(&request, DEFAULT_RECOVERIES, error) &&
                    request_comparison(&request, &comparison, error) &&
                    study_conduct(&(Study){"libraries.csv", find, NULL, libraries_illustrate, NULL},
                                  &comparison, &request, error);
    comparison_free(&comparison);
    request_free(&request);
    return ok;
}
