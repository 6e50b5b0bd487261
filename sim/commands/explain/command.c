#include "sim/commands/commands.h"

#include "sim/commands/check/gates.h"
#include "sim/commands/explain/report.h"
#include "sim/commands/study.h"
#include "sim/model/walk.h"

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Explanation *explanation = subject;
    const Policy *policy = explanation->policies;
    Evaluator evaluator = explanation->evaluator;
    worst_case_of_layers(explanation->layers, policy, explanation->count,
                         evaluator.calls.attempt_time);
    evaluator.sampling = execution;
    evaluator.calls.attempt_time = explanation->layers[0].attempt_time;
    if (explanation->count == 1 && evaluator.part_count > 0 &&
        !(walk_check(policy, evaluator.calls.attempt_time, error) &&
          evaluate(&evaluator, &policy->rule, &explanation->means, error) &&
          evaluate_elapsed(&evaluator, &policy->rule, &explanation->elapsed, error)))
        return false;
    explain_findings(explanation, findings);
    return true;
}

static bool explain(const Request *request, const Gates *gates, Error *error)
{
    Part parts[MOST_SCENARIOS];
    for (size_t s = 0; s < request->scenario_count; s++)
        parts[s] = (Part){1 / (double)request->scenario_count, request->scenarios[s].recovery};
    Explanation explanation = {.policies = request->policies,
                               .count = request->policy_count,
                               .evaluator = {.parts = parts,
                                             .part_count = request->scenario_count,
                                             .calls = request->calls,
                                             .effort = 2},
                               .means = UNKNOWN_MEANS};
    for (size_t i = 0; i <= ELAPSED_STEPS; i++)
        explanation.elapsed.quantiles[i] = NAN;
    const Study study = {
        .main_name = "explain.csv", .find = find, .illustrate = explain_illustrate};
    return study_conduct(&study, &explanation, request, error) &&
           gates_pass(gates, &explanation.layers[0], error);
}

bool command_explain(int argc, char **argv, Error *error)
{
    Request request = {0};
    Gates gates = {0};
    CommandLine line = {
        .usage = "fibsim explain [OPTION]... SPEC...",
        .summary = "Says what a policy does: the most calls, the longest call, when it retries\n"
                   "and, given outages, how often it gives up. Several specs are layers that each\n"
                   "retry the next, the outermost first. It writes a report only with --out.",
        .details = POLICY_HELP
        "\n" RECOVERY_HELP "\nExamples:\n"
        "  fibsim explain aws-standard:timeout=2s --recovery exponential:mean=5s\n"
        "  fibsim explain --max-calls 10 fixed:retries=2,timeout=5s fixed:retries=3,timeout=2s",
        .most_operands = MOST_POLICIES,
    };
    gates_add_options(&line, &gates);
    bool ok =
        request_parse(&request, &line, WITH_RECOVERIES | WITH_CALLS | WITH_SAMPLING | WITH_REPORT,
                      argc, argv, error) &&
        (line.operand_count > 0 ||
         fail_input(error, "no policy given; try 'fibsim explain exponential:retries=5'"));
    for (size_t i = 0; ok && i < line.operand_count; i++)
        ok = request_add_policy(&request, line.operands[i], error);
    /* Layers have numbers, so equal ones need no other name. */
    for (size_t i = 0; i < request.policy_count; i++)
        policy_describe(&request.policies[i]);
    /* A service that is always up has no outages to ask for. */
    static const char *const any_outage[] = {"constant:time=1s", NULL};
    ok = ok &&
         (request.calls.availability < 1 ||
          request_default_recoveries(&request, any_outage, error)) &&
         explain(&request, &gates, error);
    request_free(&request);
    return ok;
}
