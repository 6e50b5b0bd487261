#include "sim/report/libraries_report.h"

#include "common/report/dots.h"
#include "common/units.h"
#include "sim/model/walk.h"
#include "sim/report/labels.h"

#include <math.h>
#include <stdio.h>

enum { MOST_PLOTTED_SCENARIOS = 3 };

Table presets_table(void)
{
    Table table = table_make("name,policy,source,note");
    const fibretry_preset *preset = NULL;
    for (size_t i = 0; (preset = fibretry_preset_at(i)); i++) {
        table_text(&table, preset->name);
        table_text(&table, preset->spec);
        table_text(&table, preset->source);
        table_text(&table, preset->note);
    }
    return table;
}

static void add_rows(const Comparison *comparison, size_t scenario, Findings *findings)
{
    size_t order[MOST_POLICIES];
    comparison_rank(comparison, scenario, METRIC_LAG, order);
    const char *name = comparison->scenarios[scenario].name;
    for (size_t rank = 0; rank < comparison->policy_count; rank++) {
        const Policy *policy = &comparison->policies[order[rank]];
        const Evaluation *score = comparison_score(comparison, scenario, order[rank]);
        const double longest = walk_latest_retry(&policy->rule);

        table_text(&findings->main, name);
        table_text(&findings->main, policy->spec);
        table_number(&findings->main, longest);
        table_number(&findings->main, evaluation_gave_up(score));
        table_number(&findings->main, evaluation_mean(score, METRIC_RETRIES));
        table_number(&findings->main, evaluation_mean(score, METRIC_LAG));

        table_text(&findings->overview, rank == 0 ? label_fit(name, 30).text : "");
        table_text(&findings->overview, label_fit(policy->spec, 40).text);
        table_text(&findings->overview, isinf(longest) ? "for ever" : show_duration(longest).text);
        table_text(&findings->overview, show_share(evaluation_gave_up(score)).text);
        table_text(&findings->overview, show_number(evaluation_mean(score, METRIC_RETRIES)).text);
        table_text(&findings->overview, show_duration(evaluation_mean(score, METRIC_LAG)).text);
    }
}

static void add_example(Text *out, const Comparison *comparison, size_t scenario, size_t policy)
{
    const Evaluation *score = comparison_score(comparison, scenario, policy);
    label_add(out, comparison->policies[policy].spec);
    text_format(out, " (%s after recovery, with %s retries)",
                show_duration(evaluation_mean(score, METRIC_LAG)).text,
                show_number(evaluation_mean(score, METRIC_RETRIES)).text);
}

static void add_verdict(const Comparison *comparison, size_t scenario, Text *out)
{
    size_t order[MOST_POLICIES];
    comparison_rank(comparison, scenario, METRIC_LAG, order);
    size_t never = 0;
    size_t mostly = 0;
    for (size_t p = 0; p < comparison->policy_count; p++) {
        never += comparison_score(comparison, scenario, p)->sampled.gave_up == 0;
        mostly += comparison_score(comparison, scenario, p)->sampled.gave_up > 0.5;
    }
    text_add(out, "On ");
    label_add(out, comparison->scenarios[scenario].name);
    text_format(out, ", %zu of the %zu policies give up on most outages, and %zu in no trial.",
                mostly, comparison->policy_count, never);
    if (never > 1) {
        text_add(out, " Of the latter, the quickest is ");
        add_example(out, comparison, scenario, order[0]);
        text_add(out, " and the slowest is ");
        add_example(out, comparison, scenario, order[never - 1]);
        text_add(out, ".");
    }
    text_add(out, "\n");
}

void libraries_findings(const Comparison *comparison, Findings *findings)
{
    findings->title = "How real libraries' defaults fare";
    findings->main = table_make("scenario,policy,keeps_trying_s,gave_up,retries,lag_s");
    findings->overview = table_make("Recovery,Policy,>Tries for,>Gives up,>Retries,>Lag");
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        add_rows(comparison, s, findings);
        add_verdict(comparison, s, &findings->verdict);
    }
    text_add(&findings->verdict,
             "Policies are ranked by how often they give up, then by lag. Retries and lag cover "
             "only the outages that a policy outlasts. Many of these defaults are meant for one "
             "failed request, not for an outage.\n");
}

static void draw_lag(const Comparison *comparison, size_t scenario, Report *report)
{
    size_t order[MOST_POLICIES];
    comparison_rank(comparison, scenario, METRIC_LAG, order);
    DotRow rows[MOST_POLICIES + 2];
    Caption notes[MOST_POLICIES];
    size_t count = 0;
    int group = -1;
    for (size_t rank = 0; rank < comparison->policy_count; rank++) {
        const Policy *policy = &comparison->policies[order[rank]];
        const Evaluation *score = comparison_score(comparison, scenario, order[rank]);
        const bool gives_up = score->sampled.gave_up > 0;
        if (group != gives_up)
            rows[count++] = (DotRow){.label = gives_up ? "Give up" : "Outlast the outage"};
        group = gives_up;
        if (gives_up)
            snprintf(notes[rank].text, sizeof notes->text, "(gives up %s)",
                     show_share(evaluation_gave_up(score)).text);
        else
            snprintf(notes[rank].text, sizeof notes->text, "(%s retries)",
                     show_number(evaluation_mean(score, METRIC_RETRIES)).text);
        const double lag = evaluation_mean(score, METRIC_LAG);
        rows[count++] = (DotRow){policy->spec, colour_of_family(policy->rule.family),
                                 (Estimate){lag, lag, lag}, notes[rank].text};
    }
    char name[32];
    char title[sizeof(Caption) + 32];
    snprintf(name, sizeof name, "lag-%zu", scenario + 1);
    snprintf(title, sizeof title, "Lag after recovery on %s",
             label_fit(comparison->scenarios[scenario].name, 40).text);
    Plot plot = plot_begin(report, name, title);
    dots_draw(&plot, rows, count, (ChartAxis){.label = "Mean lag", .scale = SCALE_LOG_DURATION},
              "How long a client stays down after the service is back. Colours are families: "
              "green is exponential, orange Fibonacci, blue fixed and black a list.");
}

void libraries_illustrate(const Comparison *comparison, Report *report)
{
    report_paragraphs(report, "\"Tries for\" is the latest that a last retry can come, with every "
                              "delay at the top of its jitter.");
    report_heading(report, "Plots");
    for (size_t s = 0; s < comparison->scenario_count && s < MOST_PLOTTED_SCENARIOS; s++)
        draw_lag(comparison, s, report);

    Table presets = presets_table();
    report_heading(report, "The presets");
    report_table(report, &presets);
    report_csv(report, "presets.csv", &presets);
    table_free(&presets);
}
