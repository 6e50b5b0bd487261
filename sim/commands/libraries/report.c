#include "sim/commands/libraries/report.h"

#include "common/report/dots.h"
#include "common/units.h"
#include "sim/commands/labels.h"
#include "sim/model/walk.h"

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
        const double longest = walk_latest_retry(&policy->rule, 0);

        table_text(&findings->main, name);
        table_text(&findings->main, policy->spec);
        table_number(&findings->main, longest);
        table_number(&findings->main, evaluation_gave_up(score));
        table_number(&findings->main, evaluation_mean(score, METRIC_RETRIES));
        table_number(&findings->main, evaluation_mean(score, METRIC_LAG));

        table_text(&findings->overview,
                   rank == 0 ? label_fit(comparison->scenarios[scenario].label, 40).text : "");
        table_text(&findings->overview, label_fit(policy->label, 48).text);
        table_text(&findings->overview, isinf(longest) ? "for ever" : show_duration(longest).text);
        table_text(&findings->overview, show_share(evaluation_gave_up(score)).text);
        table_text(&findings->overview, show_number(evaluation_mean(score, METRIC_RETRIES)).text);
        table_text(&findings->overview, show_duration(evaluation_mean(score, METRIC_LAG)).text);
    }
}

/* The user's policies come before the presets. */
static size_t own_count(const Comparison *comparison)
{
    size_t presets = 0;
    while (fibretry_preset_at(presets))
        presets++;
    return comparison->policy_count - presets;
}

static bool outlasts(const Evaluation *score)
{
    return evaluation_gave_up(score) < GIVING_UP_THAT_MATTERS;
}

/* How the presets fare in one scenario. */
typedef struct {
    size_t count, quitters, stayers;
    size_t quickest, slowest; /* of the stayers, by lag; both 0 if none has a known lag */
    double giving_up;         /* summed over the presets */
} Tally;

static Tally tally_of(const Comparison *comparison, size_t scenario)
{
    Tally tally = {0};
    double shortest = HUGE_VAL;
    double longest = -1;
    for (size_t p = own_count(comparison); p < comparison->policy_count; p++) {
        const Evaluation *score = comparison_score(comparison, scenario, p);
        const double lag = evaluation_mean(score, METRIC_LAG);
        tally.count++;
        tally.giving_up += evaluation_gave_up(score);
        tally.quitters += evaluation_gave_up(score) > 0.5;
        if (!outlasts(score))
            continue;
        tally.stayers++;
        tally.quickest = lag < shortest ? p : tally.quickest;
        tally.slowest = lag > longest ? p : tally.slowest;
        shortest = fmin(shortest, lag);
        longest = fmax(longest, lag);
    }
    if (!(shortest < longest))
        tally.quickest = tally.slowest = 0;
    return tally;
}

/* The scenario on which the presets give up most. It leads the report. */
static size_t hardest_scenario(const Comparison *comparison)
{
    size_t hardest = 0;
    for (size_t s = 1; s < comparison->scenario_count; s++)
        if (tally_of(comparison, s).giving_up > tally_of(comparison, hardest).giving_up)
            hardest = s;
    return hardest;
}

static void add_lag(GString *out, const Comparison *comparison, size_t scenario, size_t policy)
{
    const Evaluation *score = comparison_score(comparison, scenario, policy);
    const double retries = evaluation_mean(score, METRIC_RETRIES);
    g_string_append(out, show_duration(evaluation_mean(score, METRIC_LAG)).text);
    if (isfinite(retries))
        g_string_append_printf(out, ", with %s %s", show_number(retries).text,
                               retries == 1 ? "retry" : "retries");
}

static void describe_presets(GString *out, const Comparison *comparison, size_t scenario)
{
    const Tally tally = tally_of(comparison, scenario);
    g_string_append(out, "On ");
    label_add(out, comparison->scenarios[scenario].label);
    if (tally.quitters == 0)
        g_string_append_printf(
            out, ", all %zu library defaults usually last until the service is back.", tally.count);
    else
        g_string_append_printf(
            out, ", %zu of %zu library defaults usually give%s up before the service is back.",
            tally.quitters, tally.count, tally.quitters == 1 ? "s" : "");
    if (tally.quickest == tally.slowest)
        return;
    g_string_append_printf(out, " Of the %zu that keep trying, ", tally.stayers);
    label_add(out, comparison->policies[tally.quickest].label);
    g_string_append(out, " notices the recovery soonest (after ");
    add_lag(out, comparison, scenario, tally.quickest);
    g_string_append(out, ") and ");
    label_add(out, comparison->policies[tally.slowest].label);
    g_string_append(out, " last (");
    add_lag(out, comparison, scenario, tally.slowest);
    g_string_append(out, ").");
}

static void describe_own(GString *out, const Comparison *comparison, size_t scenario, size_t policy)
{
    const Evaluation *score = comparison_score(comparison, scenario, policy);
    g_string_append(out, own_count(comparison) > 1 ? " Your first policy, \"" : " Your policy, \"");
    label_add(out, comparison->policies[policy].label);
    if (outlasts(score))
        g_string_append(out, "\", keeps trying");
    else
        g_string_append_printf(out, "\", gives up on %s of the outages",
                               show_share(evaluation_gave_up(score)).text);
    if (isfinite(evaluation_mean(score, METRIC_LAG))) {
        g_string_append(out,
                        outlasts(score) ? " and notices after " : " and otherwise notices after ");
        add_lag(out, comparison, scenario, policy);
    }
    g_string_append(out, ".");
}

void libraries_findings(const Comparison *comparison, Findings *findings)
{
    findings->title = "How real libraries' defaults fare";
    findings->main = table_make("scenario,policy,keeps_trying_s,gave_up,retries,lag_s");
    findings->overview = table_make("Outages,Policy,>Tries for,>Gives up,>Retries,>Lag");
    const size_t hardest = hardest_scenario(comparison);
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        GString *out = s == hardest ? findings->verdict : findings->details;
        add_rows(comparison, s, findings);
        describe_presets(out, comparison, s);
        if (own_count(comparison) > 0)
            describe_own(out, comparison, s, 0);
        g_string_append(out, "\n");
    }
    g_string_append_printf(
        findings->details,
        "Policies are ranked by how often they give up, then by lag: the mean time from the "
        "recovery to the next retry. One that gives up on under %s of outages counts as keeping "
        "on. Retries and lag cover only the outages that a policy outlasts. \"Tries for\" is "
        "the latest that a last retry can come, with every delay at the top of its jitter.\n"
        "Many of these defaults are meant for one failed request, not for an outage. The grpc "
        "preset is how a channel reconnects, and retries no call; grpc-retry is a typical "
        "retryPolicy, which does.\n",
        show_share(GIVING_UP_THAT_MATTERS).text);
}

static void draw_lag(const Comparison *comparison, size_t scenario, Report *report)
{
    size_t order[MOST_POLICIES];
    comparison_rank(comparison, scenario, METRIC_LAG, order);
    DotRow rows[2 * MOST_POLICIES];
    Caption notes[MOST_POLICIES];
    size_t count = 0;
    int group = -1;
    for (size_t rank = 0; rank < comparison->policy_count; rank++) {
        const Policy *policy = &comparison->policies[order[rank]];
        const Evaluation *score = comparison_score(comparison, scenario, order[rank]);
        const bool gives_up = !outlasts(score);
        if (group != gives_up)
            rows[count++] = (DotRow){.label = gives_up ? "Give up" : "Keep trying"};
        group = gives_up;
        if (gives_up)
            snprintf(notes[rank].text, sizeof notes->text, "(gives up %s)",
                     show_share(evaluation_gave_up(score)).text);
        else
            snprintf(notes[rank].text, sizeof notes->text, "(%s retries)",
                     show_number(evaluation_mean(score, METRIC_RETRIES)).text);
        const double lag = evaluation_mean(score, METRIC_LAG);
        rows[count++] = (DotRow){policy->label, colour_of_family(policy->rule.family),
                                 (Estimate){lag, lag, lag}, notes[rank].text};
    }
    char name[32];
    char title[sizeof(Caption) + 32];
    snprintf(name, sizeof name, "lag-%zu", scenario + 1);
    snprintf(title, sizeof title, "Lag after recovery on %s",
             label_fit(comparison->scenarios[scenario].label, 50).text);
    Plot plot = plot_begin(report, name, title);
    dots_draw(&plot, rows, count, (ChartAxis){.label = "Mean lag", .scale = SCALE_LOG_DURATION},
              "How long a client stays down after the service is back. Colours are families: "
              "green is exponential, orange Fibonacci, blue fixed, pink linear and black a list.");
}

void libraries_illustrate(const Comparison *comparison, const Findings *findings, Report *report)
{
    const size_t hardest = hardest_scenario(comparison);
    draw_lag(comparison, hardest, report);
    findings_add_results(findings, report);
    if (comparison->scenario_count > 1)
        report_heading(report, "Other outages");
    for (size_t s = 0; s < comparison->scenario_count && s < MOST_PLOTTED_SCENARIOS; s++)
        if (s != hardest)
            draw_lag(comparison, s, report);
    if (comparison->scenario_count >
        MOST_PLOTTED_SCENARIOS + (hardest >= MOST_PLOTTED_SCENARIOS ? 1U : 0U))
        report_paragraphs(report, "The rest are in the table only.");

    Table presets = presets_table();
    report_heading(report, "The presets");
    report_table(report, &presets);
    report_csv(report, "presets.csv", &presets);
    table_free(&presets);
}
