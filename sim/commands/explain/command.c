/* `fibsim explain`: the worst case of each layer, and how a single one fares in outages. */
#include "sim/commands/commands.h"

#include "sim/commands/call_words.h"
#include "sim/commands/check/gates.h"
#include "sim/commands/labels.h"
#include "sim/commands/study.h"
#include "sim/model/walk.h"

#include <math.h>

typedef struct {
    const Policy *policies; /* the outermost first */
    size_t count;
    Evaluator evaluator; /* has no parts if no outages were given */
    WorstCase layers[MOST_POLICIES];
    Means means; /* unknown without outages, or with several layers */
    Elapsed elapsed;
} Explanation;

static const char METHOD[] =
    "The worst case is a bound over all failure times and all jitter. The most calls come when "
    "attempts fail at once, and the longest call when they fail slowly. An inner layer goes on "
    "when its caller has left. Chances of giving up are worked out for a single layer only.\n";

static void fill_tables(const Explanation *explanation, Findings *findings)
{
    findings->main =
        table_make("layer,policy,max_calls,max_time_s,gave_up,retries,elapsed_p50_s,elapsed_p99_s");
    findings->overview =
        table_make(">Layer,Policy,>Own attempts,>Calls to the service,>Longest call");
    for (size_t i = 0; i < explanation->count; i++) {
        const WorstCase *layer = &explanation->layers[i];
        table_integer(&findings->main, i + 1);
        table_text(&findings->main, explanation->policies[i].spec);
        const double figures[] = {layer->calls,
                                  layer->longest,
                                  explanation->means.gave_up,
                                  explanation->means.mean[METRIC_RETRIES],
                                  elapsed_percentile(&explanation->elapsed, 50),
                                  elapsed_percentile(&explanation->elapsed, 99)};
        for (size_t f = 0; f < COUNT_OF(figures); f++)
            table_number(&findings->main, figures[f]);

        table_integer(&findings->overview, i + 1);
        table_text(&findings->overview, explanation->policies[i].label);
        table_text(&findings->overview, show_calls(layer->attempts).text);
        table_text(&findings->overview, show_calls(layer->calls).text);
        table_text(&findings->overview, show_longest(layer).text);
    }
}

static void add_worst_case(GString *out, const WorstCase *worst)
{
    if (isinf(worst->calls))
        g_string_append(out, "At worst, one request makes any number of calls to the service");
    else
        g_string_append_printf(out, "At worst, one request makes %s call%s to the service",
                               show_number(worst->calls).text, worst->calls > 1 ? "s" : "");
    if (worst->slow_attempts < worst->attempts && worst->calls == worst->attempts)
        g_string_append_printf(out, " (%s if each times out)",
                               show_calls(worst->slow_attempts).text);
    if (isinf(worst->longest))
        g_string_append(out,
                        isinf(worst->calls) ? ", and never gives up." : ", and has no time limit.");
    else
        g_string_append_printf(out, ", and takes %s%s.", show_longest(worst).text,
                               worst->is_waits_alone ? " in waits alone" : "");
}

static void add_schedule(GString *out, const Explanation *explanation)
{
    const double attempt_time = explanation->layers[0].attempt_time;
    g_string_append(out, " From the first failure");
    if (attempt_time > 0)
        g_string_append_printf(out, ", with attempts of %s,", show_duration(attempt_time).text);
    words_of_schedule(g_string_append(out, " it "), &explanation->policies[0].rule,
                      explanation->evaluator.calls.attempt_time);
    g_string_append_c(out, '.');
}

static void add_chances(GString *out, const Explanation *explanation)
{
    const double gave_up = explanation->means.gave_up;
    const Elapsed *elapsed = &explanation->elapsed;
    const Calls *calls = &explanation->evaluator.calls;
    g_string_append_printf(out, " It gives up on %s of failed calls",
                           gave_up > 0 ? show_share(gave_up).text : "none");
    if (calls->availability > 0 && gave_up > 0)
        g_string_append_printf(out, " (%.3g%% of all calls)",
                               100 * gave_up * calls_failing_share(calls));
    if (!isnan(elapsed_percentile(elapsed, 50)))
        g_string_append_printf(out, "; half of the rest get through within %s, and 99%% within %s",
                               show_duration(elapsed_percentile(elapsed, 50)).text,
                               show_duration(elapsed_percentile(elapsed, 99)).text);
    g_string_append_c(out, '.');
}

/* Names the innermost layer that outlasts its caller, since mending it changes all outside it. */
static void warn_of_inner_layer(GString *out, const Explanation *explanation)
{
    for (size_t i = explanation->count - 1; i > 0 && out->len == 0; i--) {
        const fibretry_policy *outer = &explanation->policies[i - 1].rule;
        const WorstCase *inner = &explanation->layers[i];
        const int64_t limit_ns =
            MIN(outer->timeout_ns, MIN(outer->max_time_ns, outer->deadline_ns));
        const double limit = (double)limit_ns / NS_PER_SECOND;
        if (isinf(inner->longest))
            g_string_printf(out, "Warning: layer %zu %s. Give it max-time=.\n", i + 1,
                            isinf(inner->calls) ? "never stops" : "has no time limit");
        else if (limit_ns != FIBRETRY_NEVER && inner->longest > limit)
            g_string_printf(out,
                            "Warning: one call to layer %zu can take %s, which outlasts the %s "
                            "limit of layer %zu. Give the inner layer a shorter one.\n",
                            i + 1, show_longest(inner).text, show_duration(limit).text, i);
    }
}

static void add_warnings(GString *out, const Explanation *explanation)
{
    const WorstCase *worst = &explanation->layers[0];
    warn_of_inner_layer(out, explanation);
    findings_warn_of_traffic(out, explanation->policies, explanation->count);
    for (size_t i = 0; i < explanation->count; i++)
        if (explanation->policies[i].has_least_waits)
            g_string_append_printf(out,
                                   "Layer %zu gives only its least waits, so nothing but its "
                                   "overall limit bounds a call.\n",
                                   i + 1);
    if (worst->saturates)
        g_string_append(out, "Delays saturate at 292 years, so times past that are not exact.\n");
    else if (worst->is_waits_alone && isfinite(worst->longest))
        g_string_append(out,
                        "Nothing limits an attempt, so times are the waits alone; add timeout= "
                        "to the spec.\n");
}

static void add_findings(const Explanation *explanation, Findings *findings)
{
    findings->title = "What can these retries do?";
    fill_tables(explanation, findings);
    add_warnings(findings->warnings, explanation);
    g_string_append(findings->details, findings->warnings->str);
    g_string_append(findings->method, METHOD);
    add_worst_case(findings->verdict, &explanation->layers[0]);
    size_t retrying = 0;
    for (size_t i = 0; i < explanation->count; i++)
        retrying += explanation->layers[i].attempts > 1;
    if (retrying > 1)
        g_string_append(findings->verdict,
                        " The layers' attempts multiply: retry in one layer only.");
    if (explanation->count == 1)
        add_schedule(findings->verdict, explanation);
    if (!isnan(explanation->means.gave_up)) {
        add_chances(findings->verdict, explanation);
        words_of_caller(findings->details, &explanation->evaluator.calls);
    } else if (explanation->count > 1 && explanation->evaluator.part_count > 0) {
        g_string_append(findings->details, "For the chance of giving up, explain one layer alone.");
    }
}

static void illustrate(const void *subject, const Findings *findings, Report *report)
{
    const Explanation *explanation = subject;
    const ThroughLine line = {explanation->policies[0].label,
                              colour_of_policy(explanation->policies, 0), STYLE_LINE,
                              &explanation->elapsed, explanation->means.gave_up};
    if (!isnan(explanation->means.gave_up))
        through_draw(report, &line, 1);
    findings_add_results(findings, report);
}

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Explanation *explanation = subject;
    const Policy *policy = explanation->policies;
    Evaluator evaluator = explanation->evaluator;
    worst_case_of_layers(explanation->layers, policy, explanation->count,
                         evaluator.calls.attempt_time);
    evaluator.sampling = execution;
    if (explanation->count == 1 && evaluator.part_count > 0) {
        if (!walk_check(policy, evaluator.calls.attempt_time, error))
            return false;
        explanation->means = evaluate(&evaluator, &policy->rule);
        evaluate_elapsed(&evaluator, &policy->rule, &explanation->elapsed);
    }
    add_findings(explanation, findings);
    return true;
}

static bool explain(const Request *request, const Gates *gates, Error *error)
{
    Part parts[MOST_SCENARIOS];
    for (size_t s = 0; s < request->scenario_count; s++)
        parts[s] = (Part){1 / (double)request->scenario_count, request->scenarios[s].recovery};
    const Evaluator evaluator = {parts, request->scenario_count, .calls = request->calls,
                                 .effort = 2};
    Explanation explanation = {request->policies, request->policy_count, evaluator,
                               .means = UNKNOWN_MEANS};
    for (size_t i = 0; i <= ELAPSED_STEPS; i++)
        explanation.elapsed.quantiles[i] = NAN;
    const Study study = {.main_name = "explain.csv", .find = find, .illustrate = illustrate};
    return study_conduct(&study, &explanation, request, error) &&
           gates_pass(gates, &explanation.layers[0], error);
}

bool command_explain(int argc, char **argv, Error *error)
{
    g_auto(Request) request = {0};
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
    /* A service that is always up has no outages to ask for. */
    static const char *const any_outage[] = {"constant:time=1s", NULL};
    return ok &&
           (request.calls.availability < 1 ||
            request_default_recoveries(&request, any_outage, error)) &&
           explain(&request, &gates, error);
}
