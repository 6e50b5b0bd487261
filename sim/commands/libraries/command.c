#include "sim/commands/commands.h"

#include "common/report/chart.h"
#include "sim/commands/labels.h"
#include "sim/commands/study.h"
#include "sim/model/walk.h"

#include <math.h>
#include <stdio.h>

static const char *const DEFAULT_RECOVERIES[] = {"uniform:max=30s", "github-incidents", NULL};

typedef struct {
    const Policy *policy;
    bool is_preset, keeps_trying;
    double latest_retry, gave_up, retries, lag;
} Row;

/* The policies in one scenario, best first. The user's were given before the presets. */
typedef struct {
    const Scenario *scenario;
    Row rows[MOST_POLICIES];
    size_t count, presets;
} Ranking;

static Ranking ranking_of(const Comparison *comparison, size_t scenario)
{
    Ranking ranking = {.scenario = &comparison->scenarios[scenario],
                       .count = comparison->policy_count};
    while (fibretry_preset_at(ranking.presets))
        ranking.presets++;
    size_t order[MOST_POLICIES];
    comparison_rank(comparison, scenario, METRIC_LAG, order);
    for (size_t rank = 0; rank < ranking.count; rank++) {
        const Policy *policy = &comparison->policies[order[rank]];
        const Evaluation *score = comparison_score(comparison, scenario, order[rank]);
        ranking.rows[rank] =
            (Row){.policy = policy,
                  .is_preset = order[rank] + ranking.presets >= ranking.count,
                  .keeps_trying = evaluation_gave_up(score) < GIVING_UP_THAT_MATTERS,
                  .latest_retry = walk_latest_retry(&policy->rule, 0),
                  .gave_up = evaluation_gave_up(score),
                  .retries = evaluation_mean(score, METRIC_RETRIES),
                  .lag = evaluation_mean(score, METRIC_LAG)};
    }
    return ranking;
}

static Table overview_of(const Ranking *ranking)
{
    Table table = table_make("Policy,>Tries for,>Gives up,>Retries,>Lag");
    for (const Row *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        table_text(&table, label_fit(row->policy->label, 48).text);
        table_text(&table,
                   isinf(row->latest_retry) ? "for ever" : show_duration(row->latest_retry).text);
        table_text(&table, show_share(row->gave_up).text);
        table_text(&table, show_number(row->retries).text);
        table_text(&table, show_duration(row->lag).text);
    }
    return table;
}

static void describe(GString *out, const Ranking *ranking)
{
    const Row *quickest = NULL; /* preset that keeps trying */
    const Row *own = NULL;      /* the user's best */
    size_t quitters = 0;
    for (const Row *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        quitters += row->is_preset && row->gave_up > 0.5;
        quickest = !quickest && row->is_preset && row->keeps_trying ? row : quickest;
        own = !own && !row->is_preset ? row : own;
    }
    g_string_append(out, "On ");
    label_add(out, ranking->scenario->label);
    g_string_append_printf(
        out, ", %zu of %zu library defaults usually give%s up before the service is back.",
        quitters, ranking->presets, quitters == 1 ? "s" : "");
    if (quickest)
        g_string_append_printf(out,
                               " Of those that keep trying, %s is back soonest: %s after the "
                               "service, with %s retries.",
                               quickest->policy->label, show_duration(quickest->lag).text,
                               show_number(quickest->retries).text);
    if (own) {
        g_string_append(out, " Your “");
        label_add(out, own->policy->label);
        g_string_append_printf(out, "” ranks %td of %zu.", own - ranking->rows + 1, ranking->count);
    }
}

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Comparison *comparison = subject;
    (void)error;
    comparison_run(comparison, execution);
    findings->title = "How real libraries' defaults fare";
    findings->main = table_make("scenario,policy,keeps_trying_s,gave_up,retries,lag_s");
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        const Ranking ranking = ranking_of(comparison, s);
        for (const Row *row = ranking.rows; row < ranking.rows + ranking.count; row++) {
            table_text(&findings->main, ranking.scenario->name);
            table_text(&findings->main, row->policy->spec);
            table_number(&findings->main, row->latest_retry);
            table_number(&findings->main, row->gave_up);
            table_number(&findings->main, row->retries);
            table_number(&findings->main, row->lag);
        }
    }
    const Ranking hardest = ranking_of(comparison, comparison_hardest(comparison));
    findings->overview = overview_of(&hardest);
    describe(findings->verdict, &hardest);
    findings_warn_of_traffic(findings->warnings, comparison->policies, comparison->policy_count);
    g_string_printf(findings->details,
                    "Many of these are meant for one failed request, not for an outage.%s\n%s",
                    comparison->scenario_count > 1 ? " libraries.csv has the other outages." : "",
                    findings->warnings->str);
    g_string_append(
        findings->method,
        "Policies rank by the share of failed calls that they give up on, then by lag: the mean "
        "time from the "
        "recovery to the next retry. Retries and lag cover only the outages that a policy "
        "outlasts. “Tries for” is "
        "the latest that a last retry can come, with every delay at the top of its jitter.");
    return true;
}

static void draw_lag(const Ranking *ranking, size_t scenario, Report *report)
{
    DotRow dots[2 * MOST_POLICIES];
    Caption notes[MOST_POLICIES];
    size_t count = 0;
    for (size_t rank = 0; rank < ranking->count; rank++) {
        const Row *row = &ranking->rows[rank];
        if (rank == 0 || row->keeps_trying != row[-1].keeps_trying)
            dots[count++] = (DotRow){.label = row->keeps_trying ? "Keep trying" : "Give up"};
        snprintf(notes[rank].text, sizeof notes->text,
                 row->keeps_trying ? "(retries: %s)" : "(gives up %s)",
                 (row->keeps_trying ? show_number(row->retries) : show_share(row->gave_up)).text);
        dots[count++] = (DotRow){row->policy->label, colour_of_family(row->policy->rule.family),
                                 (Estimate){row->lag, row->lag, row->lag}, notes[rank].text};
    }
    g_autofree char *name = g_strdup_printf("lag-%zu", scenario + 1);
    g_autofree char *title =
        g_strdup_printf("Lag after recovery on %s", label_fit(ranking->scenario->label, 50).text);
    Plot plot = plot_begin(report, name, title);
    dots_draw(&plot, dots, count, (ChartAxis){.label = "Mean lag", .scale = SCALE_LOG_DURATION},
              "How long a client stays down after the service is back. Colours are families: "
              "green is exponential, orange Fibonacci, blue fixed, pink linear and black a list.");
}

static void illustrate(const void *subject, const Findings *findings, Report *report)
{
    const Comparison *comparison = subject;
    const size_t hardest = comparison_hardest(comparison);
    const Ranking ranking = ranking_of(comparison, hardest);
    draw_lag(&ranking, hardest, report);
    findings_add_results(findings, report);
    g_auto(Table) presets = presets_table();
    report_heading(report, "The presets");
    report_table(report, &presets);
    report_csv(report, "presets.csv", &presets);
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
    g_auto(Request) request = {.out = "results/libraries"};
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
                    study_conduct(&(Study){"libraries.csv", find, NULL, illustrate}, &comparison,
                                  &request, error);
    comparison_free(&comparison);
    return ok;
}
