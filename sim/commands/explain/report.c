#include "sim/commands/explain/report.h"

#include "common/report/dots.h"
#include "sim/commands/call_words.h"
#include "sim/commands/labels.h"
#include "sim/model/walk.h"

#include <math.h>
#include <stdio.h>

static void fill_tables(const Explanation *explanation, Findings *findings)
{
    findings->main =
        table_make("layer,policy,max_calls,max_time_s,gave_up,retries,elapsed_p50_s,elapsed_p99_s");
    findings->overview =
        table_make(">Layer,Policy,>Own attempts,>Calls to the service,>Longest call");
    for (size_t i = 0; i < explanation->count; i++) {
        const Layer *layer = &explanation->layers[i];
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
        table_text(&findings->overview,
                   isinf(layer->attempts) ? "no limit" : show_number(layer->attempts).text);
        table_text(&findings->overview,
                   isinf(layer->calls) ? "no limit" : show_number(layer->calls).text);
        table_text(&findings->overview,
                   isinf(layer->longest) ? "no limit" : show_duration(layer->longest).text);
    }
}

static void add_worst_case(GString *out, const Layer *layer)
{
    if (isinf(layer->calls))
        g_string_append(out, "there is no limit to the calls that reach the service");
    else
        g_string_append_printf(out, "one request makes up to %s call%s to the service",
                               show_number(layer->calls).text, layer->calls > 1 ? "s" : "");
    if (isinf(layer->longest))
        g_string_append(out, ", and it never gives up.");
    else
        g_string_append_printf(out, ", and takes up to %s.", show_duration(layer->longest).text);
}

static void add_chances(GString *out, const Explanation *explanation)
{
    const Means *means = &explanation->means;
    const Elapsed *elapsed = &explanation->elapsed;
    if (isnan(means->gave_up))
        return;
    g_string_append_printf(out, " It gives up on %s of failed calls",
                           means->gave_up > 0 ? show_share(means->gave_up).text : "none");
    if (explanation->calls.availability > 0 && means->gave_up > 0)
        g_string_append_printf(out, " (%.3g%% of all calls)",
                               100 * means->gave_up * calls_failing_share(&explanation->calls));
    if (!isnan(elapsed_percentile(elapsed, 50)))
        g_string_append_printf(out, "; half of the rest get through within %s, and 99%% within %s",
                               show_duration(elapsed_percentile(elapsed, 50)).text,
                               show_duration(elapsed_percentile(elapsed, 99)).text);
    g_string_append(out, ".");
}

static void add_warnings(GString *out, const Explanation *explanation)
{
    for (size_t i = 1; i < explanation->count; i++) {
        const double longest = explanation->layers[i].longest;
        const int64_t deadline_ns = explanation->policies[i - 1].rule.deadline_ns;
        if (!policy_can_give_up(&explanation->policies[i].rule))
            g_string_append_printf(
                out,
                "Warning: layer %zu never stops, so the layers outside it never get to "
                "retry or give up. Give it retries= or deadline=.\n",
                i + 1);
        else if (deadline_ns != FIBRETRY_NEVER && longest * NS_PER_SECOND > (double)deadline_ns)
            g_string_append_printf(
                out,
                "Warning: one call to layer %zu can take %s, which outlasts the %s "
                "deadline of layer %zu. Give the inner layer a shorter limit.\n",
                i + 1, isinf(longest) ? "for ever" : show_duration(longest).text,
                show_duration((double)deadline_ns / NS_PER_SECOND).text, i);
    }
}

static void tell_layers(const Explanation *explanation, Findings *findings)
{
    g_string_append(findings->verdict, "While the service is down, ");
    add_worst_case(findings->verdict, &explanation->layers[0]);
    if (isfinite(explanation->layers[0].calls)) {
        g_string_append(findings->verdict, " The layers' attempts multiply: ");
        for (size_t i = 0; i < explanation->count; i++)
            g_string_append_printf(findings->verdict, "%s%s", i > 0 ? " × " : "",
                                   show_number(explanation->layers[i].attempts).text);
        g_string_append(findings->verdict, ". To stop that, retry in one layer only.");
    }
    g_string_append_printf(findings->verdict, "\n%s", findings->warnings->str);
    for (size_t i = 0; i < explanation->count; i++) {
        if (isinf(explanation->layers[i].attempt_time))
            continue;
        g_string_append_printf(findings->details, "Layer %zu ", i + 1);
        words_of_schedule(findings->details, &explanation->policies[i].rule,
                          explanation->layers[i].attempt_time);
        g_string_append(findings->details, ". ");
    }
    g_string_append(findings->details,
                    "Those times are from each layer's first failure, with the layers "
                    "inside it at their slowest.\n");
    if (explanation->scenario_count > 0)
        g_string_append(findings->details,
                        "The chance of giving up is worked out for one layer at a "
                        "time; explain one alone to see it.\n");
}

void explain_findings(const Explanation *explanation, Findings *findings)
{
    findings->title = explanation->count > 1 ? "What can these layers of retries do?"
                                             : "What does this policy do?";
    fill_tables(explanation, findings);
    add_warnings(findings->warnings, explanation);
    GString *details = findings->details;
    if (explanation->count > 1) {
        tell_layers(explanation, findings);
    } else {
        label_start_policy(findings->verdict, &explanation->policies[0]);
        g_string_append(findings->verdict, ": after a failure it ");
        words_of_schedule(findings->verdict, &explanation->policies[0].rule,
                          explanation->calls.attempt_time);
        g_string_append(findings->verdict, ". At worst ");
        add_worst_case(findings->verdict, &explanation->layers[0]);
        add_chances(findings->verdict, explanation);
        if (explanation->scenario_count == 0)
            g_string_append(details, "For the chance of giving up and the time to get through, add "
                                     "--recovery or --history.\n");
    }
    g_string_append(details,
                    "The worst case has jitter at its worst, and runs from the start of the "
                    "first attempt to the end of the last. ");
    g_string_append(details,
                    explanation->calls.attempt_time > 0
                        ? "A call that timed out must be safe to repeat.\n"
                        : "Attempts take no time here; give their timeout with --attempt-time.\n");
    const fibretry_policy *innermost = &explanation->policies[explanation->count - 1].rule;
    const double attempt_time = explanation->calls.attempt_time;
    if (walk_most_retries(innermost, 0) > walk_most_retries(innermost, attempt_time))
        g_string_append_printf(
            details,
            "Attempts that fail sooner than their timeout fit more retries in before the deadline, "
            "and such a call can take up to %s.\n",
            show_duration((double)innermost->deadline_ns / NS_PER_SECOND + 2 * attempt_time).text);
    if (!isnan(explanation->means.gave_up))
        words_of_caller(details, &explanation->calls);
}

static void draw_longest_calls(const Explanation *explanation, Report *report)
{
    DotRow rows[MOST_POLICIES];
    Caption names[MOST_POLICIES];
    Caption notes[MOST_POLICIES];
    for (size_t i = 0; i < explanation->count; i++) {
        const Layer *layer = &explanation->layers[i];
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

void explain_illustrate(const Explanation *explanation, const Findings *findings, Report *report)
{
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
