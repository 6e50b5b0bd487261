#include "sim/commands/explain/report.h"

#include "common/report/dots.h"
#include "sim/commands/call_words.h"
#include "sim/commands/check/gates.h"
#include "sim/commands/labels.h"

#include <math.h>
#include <stdio.h>

static const char METHOD[] =
    "The worst case is a bound over all failure times and all jitter. The most calls come when "
    "attempts fail at once, and the longest call when they fail slowly. An inner layer goes on "
    "when "
    "its caller has left. Chances of giving up are worked out for a single layer only.\n";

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
        g_string_append(out, ", and never gives up.");
    else
        g_string_append_printf(out, ", and takes %s%s.", show_longest(worst).text,
                               worst->is_waits_alone ? " in waits alone" : "");
}

static void add_product(GString *out, const Explanation *explanation)
{
    size_t retrying = 0;
    for (size_t i = 0; i < explanation->count; i++)
        retrying += explanation->layers[i].attempts > 1;
    if (retrying < 2 || isinf(explanation->layers[0].calls))
        return;
    for (size_t i = 0; i < explanation->count; i++)
        g_string_append_printf(out, "%s%s", i > 0 ? " × " : " The layers' attempts multiply: ",
                               show_number(explanation->layers[i].attempts).text);
    g_string_append(out, ". To stop that, retry in one layer only.");
}

static void add_schedule(GString *out, const Policy *policy, double attempt_time)
{
    if (attempt_time > 0)
        g_string_append_printf(out, " If each attempt takes %s, then from the first failure it ",
                               show_duration(attempt_time).text);
    else
        g_string_append(out, " From the first failure it ");
    words_of_schedule(out, &policy->rule, attempt_time);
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

/* Says so if a call to the next layer in can take longer than layer `number` waits for it. */
static bool warn_of_inner(GString *out, size_t number, const fibretry_policy *outer,
                          const WorstCase *inner)
{
    const int64_t limit_ns = MIN(outer->timeout_ns, MIN(outer->max_time_ns, outer->deadline_ns));
    const double limit = (double)limit_ns / NS_PER_SECOND;
    const char *key = limit_ns == outer->max_time_ns ? "max-time" : "deadline";
    if (isinf(inner->longest) && isinf(inner->attempts))
        g_string_append_printf(
            out, "Warning: layer %zu never stops. Give it retries= or max-time=.\n", number + 1);
    else if (limit_ns != FIBRETRY_NEVER && inner->longest > limit)
        g_string_append_printf(
            out,
            "Warning: one call to layer %zu can take %s, which outlasts the %s %s "
            "of layer %zu. Give the inner layer a shorter limit.\n",
            number + 1, isinf(inner->longest) ? "for ever" : show_longest(inner).text,
            show_duration(limit).text, limit_ns == outer->timeout_ns ? "timeout" : key, number);
    return out->len > 0;
}

static void add_warnings(GString *out, const Explanation *explanation)
{
    const Policy *policies = explanation->policies;
    /* Only the innermost is named, since mending it changes every layer outside it. */
    for (size_t i = explanation->count - 1; i > 0; i--)
        if (warn_of_inner(out, i, &policies[i - 1].rule, &explanation->layers[i]))
            break;
    bool is_guarded = false;
    bool saturates = false;
    for (size_t i = 0; i < explanation->count; i++) {
        is_guarded |=
            policies[i].rule.budget != FIBRETRY_BUDGET_NONE || policies[i].rule.breaker_percent > 0;
        saturates |= explanation->layers[i].saturates;
    }
    if (is_guarded)
        g_string_append(out, "These figures leave out the budget or breaker, which acts only under "
                             "traffic; see 'fibsim traffic'.\n");
    if (saturates)
        g_string_append(out, "Delays saturate at 292 years, so times past that are not exact.\n");
    else if (explanation->layers[0].is_waits_alone && isfinite(explanation->layers[0].longest))
        g_string_append(out,
                        "Nothing limits an attempt, so times are the waits alone; add timeout= "
                        "to the spec.\n");
}

void explain_findings(const Explanation *explanation, Findings *findings)
{
    findings->title = explanation->count > 1 ? "What can these layers of retries do?"
                                             : "What does this policy do?";
    fill_tables(explanation, findings);
    add_warnings(findings->warnings, explanation);
    g_string_append(findings->details, findings->warnings->str);
    g_string_append(findings->method, METHOD);
    add_worst_case(findings->verdict, &explanation->layers[0]);
    add_product(findings->verdict, explanation);
    if (explanation->count == 1)
        add_schedule(findings->verdict, explanation->policies, explanation->layers[0].attempt_time);
    if (!isnan(explanation->means.gave_up)) {
        add_chances(findings->verdict, explanation);
        words_of_caller(findings->details, &explanation->evaluator.calls);
    } else if (explanation->count > 1 && explanation->evaluator.part_count > 0) {
        g_string_append(findings->details, "For the chance of giving up, explain one layer alone.");
    } else if (explanation->count == 1 && explanation->evaluator.part_count == 0) {
        g_string_append(findings->details,
                        "For the chance of giving up, add --recovery or --history.");
    }
}

static void draw_longest_calls(const Explanation *explanation, Report *report)
{
    DotRow rows[MOST_POLICIES];
    Caption names[MOST_POLICIES];
    Caption notes[MOST_POLICIES];
    for (size_t i = 0; i < explanation->count; i++) {
        const WorstCase *layer = &explanation->layers[i];
        snprintf(names[i].text, sizeof names->text, "%zu. %.200s", i + 1,
                 explanation->policies[i].label);
        snprintf(notes[i].text, sizeof notes->text, "(%s calls)", show_number(layer->calls).text);
        rows[i] = (DotRow){names[i].text,
                           colour_of_policy(explanation->policies, i),
                           {layer->longest, layer->longest, layer->longest},
                           notes[i].text};
    }
    Plot plot = plot_begin(report, "layers", "The longest call into each layer");
    dots_draw(&plot, rows, explanation->count,
              (ChartAxis){.label = "Longest call", .scale = SCALE_LOG_DURATION},
              "From the outermost layer, with the most calls that reach the service.");
}

void explain_illustrate(const void *subject, const Findings *findings, Report *report)
{
    const Explanation *explanation = subject;
    if (isnan(explanation->means.gave_up)) {
        draw_longest_calls(explanation, report);
    } else {
        through_draw(report,
                     &(ThroughLine){explanation->policies[0].label,
                                    colour_of_policy(explanation->policies, 0), STYLE_LINE,
                                    &explanation->elapsed, explanation->means.gave_up},
                     1);
    }
    findings_add_results(findings, report);
}
