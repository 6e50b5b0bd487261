#include "sim/commands/commands.h"

#include "sim/commands/explain/report.h"
#include "sim/commands/study.h"

static bool find(void *explanation, const Execution *execution, Findings *findings, Error *error)
{
    if (!explanation_work_out(explanation, execution, error))
        return false;
    explain_findings(explanation, findings);
    return true;
}

static void illustrate(const void *explanation, const Findings *findings, Report *report)
{
    explain_illustrate(explanation, findings, report);
}

bool command_explain(int argc, char **argv, Error *error)
{
    Request request = {0};
    CommandLine line = {
        .usage = "fibsim explain [OPTION]... SPEC...",
        .summary = "Says what a policy does: when it retries, the most calls and the longest call\n"
                   "and, given outages, how often it gives up. Several specs are layers that each\n"
                   "retry the next, the outermost first. It writes a report only with --out.",
        .details = POLICY_HELP
        "\n" RECOVERY_HELP "\nExamples:\n"
        "  fibsim explain aws-standard --attempt-time 2s --recovery exponential:mean=5s\n"
        "  fibsim explain --attempt-time 2s fixed:retries=3 fixed:retries=3 fixed:retries=3",
        .most_operands = MOST_POLICIES,
    };
    bool ok =
        request_parse(&request, &line, WITH_RECOVERIES | WITH_CALLS | WITH_SAMPLING | WITH_REPORT,
                      argc, argv, error) &&
        (line.operand_count > 0 ||
         fail_input(error, "no policy given; try 'fibsim explain exponential:retries=5'"));
    for (size_t i = 0; ok && i < line.operand_count; i++)
        ok = request_add_policy(&request, line.operands[i], error);
    for (size_t i = 0; ok && i < line.operand_count;
         i++) /* layers have numbers, so equal ones need no other name */
        policy_describe(&request.policies[i], FEW_DIGITS);
    /* A service that is always up has no outages to ask for. */
    static const char *const any_outage[] = {"constant:time=1s", NULL};
    ok = ok && (request.calls.availability < 1 ||
                request_default_recoveries(&request, any_outage, error));
    Explanation explanation = {.policies = request.policies,
                               .count = request.policy_count,
                               .scenarios = request.scenarios,
                               .scenario_count = request.scenario_count,
                               .calls = request.calls};
    ok = ok && study_conduct(&(Study){"explain.csv", find, NULL, illustrate, NULL}, &explanation,
                             &request, error);
    request_free(&request);
    return ok;
}
