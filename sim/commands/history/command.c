/* What `fibsim history` says about a file. */
#include "sim/commands/commands.h"

#include "common/report/chart.h"
#include "common/report/quote.h"
#include "common/units.h"
#include "sim/commands/history/options.h"
#include "sim/commands/labels.h"
#include "sim/commands/study.h"
#include "sim/model/fit.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { CURVE_POINTS = 200, MOST_STEPS = 1000, ENOUGH_TO_RANK = 20 };

typedef struct {
    const char *path;
    const History *history;
    Fit fits[FIT_FAMILIES];
    size_t fit_count;
} FittedHistory;

static double quantile(const History *history, double share)
{
    return gsl_stats_quantile_from_sorted_data(history->durations, 1, history->count, share);
}

static void fill_tables(const History *history, Findings *findings)
{
    findings->main =
        table_make("rows,used,skipped,median_s,mean_s,p95_s,max_s,resolution_s,up_share");
    findings->overview = table_make(">Rows,>Used,>Skipped,>Median,>Mean,>p95,>Longest,>Resolution");
    const size_t counts[] = {history->rows, history->count, skipped_total(history)};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        table_integer(&findings->main, counts[i]);
        table_integer(&findings->overview, counts[i]);
    }
    const double times[] = {quantile(history, 0.5),
                            gsl_stats_mean(history->durations, 1, history->count),
                            quantile(history, 0.95), quantile(history, 1), history->resolution};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        table_number(&findings->main, times[i]);
        table_text(&findings->overview, show_duration(times[i]).text);
    }
    const ProbeSummary *probes = &history->probes;
    table_number(&findings->main,
                 probes->interval > 0 ? (double)probes->ups / (double)probes->count : (double)NAN);
}

static void add_verdict(GString *out, const FittedHistory *fitted)
{
    const History *history = fitted->history;
    const Label median = show_duration(quantile(history, 0.5));
    const Label count = show_number((double)history->count);
    g_string_append_printf(out, "The %s outage%s in ", count.text, history->count > 1 ? "s" : "");
    label_add(out, label_of_file(fitted->path).text);
    if (quantile(history, 0) == quantile(history, 1))
        g_string_append_printf(out, " lasted %s%s.", median.text,
                               history->count > 1 ? " each" : "");
    else
        g_string_append_printf(out, " typically lasted %s, and the longest %s.", median.text,
                               show_duration(quantile(history, 1)).text);
    if (history->count < ENOUGH_TO_RANK)
        g_string_append(out, " That is too few to tell how long outages can get.");
    else if (fitted->fit_count > 0)
        g_string_append_printf(
            out, " One in 20 took %s or more, and the closest fit is the %s distribution.",
            show_duration(quantile(history, 0.95)).text, fit_family(&fitted->fits[0]));

    if (skipped_total(history) > 0)
        g_string_append_printf(out, " This leaves out %s of the %s rows.",
                               show_number((double)skipped_total(history)).text,
                               show_number((double)history->rows).text);
    g_string_append(out, "\n");
}

static void describe_reading(GString *out, const FittedHistory *fitted)
{
    const History *history = fitted->history;
    g_string_append(out, "They were read as ");
    quote_plain(out, history->method->str);
    g_string_append(out, ".\n");
    g_auto(GStrv) remarks = remarks_make(history);
    for (char **remark = remarks; *remark; remark++)
        g_string_append_printf(out, "%c%s.\n", g_ascii_toupper(**remark), *remark + 1);
}

static void describe_fits(GString *out, const FittedHistory *fitted)
{
    if (fitted->fit_count == 0)
        return;
    g_string_append(out, "Maximum-likelihood fits, the closest first, as --recovery takes them:\n");
    for (size_t i = 0; i < fitted->fit_count; i++) {
        const Fit *fit = &fitted->fits[i];
        g_autoptr(GString) spec = g_string_new("");
        recovery_spell(spec, &fit->recovery);
        g_string_append_printf(out, "  %-42s log-likelihood %.1f, AIC +%.1f\n", spec->str,
                               fit->log_likelihood, fit->aic - fitted->fits[0].aic);
    }
}

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    (void)execution, (void)error;
    const FittedHistory *fitted = subject;
    findings->title = "Outage history";
    fill_tables(fitted->history, findings);
    add_verdict(findings->verdict, fitted);
    describe_reading(findings->details, fitted);
    describe_fits(findings->details, fitted);
    g_string_append(findings->details, "To find a retry policy for these outages, give the same "
                                       "file and options to 'fibsim advise --history'.\n");
    return true;
}

static void save_fits(const FittedHistory *fitted, Report *report)
{
    Table table = table_make("rank,family,recovery,log_likelihood,aic");
    for (size_t i = 0; i < fitted->fit_count; i++) {
        const Fit *fit = &fitted->fits[i];
        g_autoptr(GString) spec = g_string_new("");
        recovery_spell(spec, &fit->recovery);
        table_integer(&table, i + 1);
        table_text(&table, fit_family(fit));
        table_text(&table, spec->str);
        table_number(&table, fit->log_likelihood);
        table_number(&table, fit->aic);
    }
    report_csv(report, "history-fits.csv", &table);
    table_free(&table);
}

/* A long history is thinned, but less towards its tail, where every outage shows. */
static void draw_steps(Chart *chart, size_t series, const History *history, double lowest)
{
    const double count = (double)history->count;
    for (size_t left = history->count; left > 0;) {
        const double duration = history->durations[history->count - left];
        chart_point(chart, series, duration, (double)left / count);
        left -= 1 + left / MOST_STEPS * 2;
        while (left > 0 && history->durations[history->count - left] == duration)
            left--;
        chart_point(chart, series, duration, fmax((double)left / count, lowest));
    }
}

static void draw_panel(Chart *chart, const FittedHistory *fitted, const char *title, ChartAxis y)
{
    const History *history = fitted->history;
    const ChartAxis x = {"Outage length", SCALE_LOG_DURATION, quantile(history, 0) / 1.5,
                         quantile(history, 1) * 1.5};
    chart_panel(chart, title, x, y);
    draw_steps(chart, 0, history, y.low);
    for (size_t f = 0; f < fitted->fit_count; f++) {
        for (int i = 0; i <= CURVE_POINTS; i++) {
            const double time = x.low * pow(x.high / x.low, (double)i / CURVE_POINTS);
            const double share = recovery_probability(&fitted->fits[f].recovery, time, HUGE_VAL);
            if (share >= y.low)
                chart_point(chart, f + 1, time, share);
        }
    }
}

static void illustrate(const void *subject, const Findings *findings, Report *report)
{
    const FittedHistory *fitted = subject;
    save_fits(fitted, report);
    Chart chart;
    chart_begin(&chart, report, "history-survival", "How long outages last, and the fits");
    chart_series(&chart, "recorded", "#000000", STYLE_LINE);
    for (size_t f = 0; f < fitted->fit_count; f++) {
        g_autofree char *label = g_strdup_printf("%zu. %s", f + 1, fit_family(&fitted->fits[f]));
        chart_series(&chart, label, plot_colour(f), f == 0 ? STYLE_LINE : STYLE_DASHED);
    }
    const char *label = "Share that last longer";
    draw_panel(&chart, fitted, "All outages", (ChartAxis){label, SCALE_SHARE, 0, 1});
    draw_panel(&chart, fitted, "The tail, on a logarithmic scale",
               (ChartAxis){label, SCALE_LOG, 0.5 / (double)fitted->history->count, 1.2});
    chart_finish(&chart, "The survival curve of the recorded outages, and the fits in order of "
                         "Akaike's criterion (AIC). A fit that runs below the curve's tail makes "
                         "long outages rarer than they were.");
    findings_add_results(findings, report);
}

static bool examine(Request *request, const char *path, Error *error)
{
    History history;
    if (!history_read(&history, path, &request->history_options, error))
        return false;
    FittedHistory fitted = {.path = path, .history = &history};
    if (request->csv)
        history_note(path, &history);
    else
        fitted.fit_count = fit_all(history.durations, history.count, fitted.fits);
    const bool ok = study_conduct(&(Study){"history-summary.csv", find, NULL, illustrate}, &fitted,
                                  request, error);
    history_free(&history);
    return ok;
}

bool command_history(int argc, char **argv, Error *error)
{
    g_auto(Request) request = {.out = "results/history"};
    CommandLine line = {
        .usage = "fibsim history [OPTION]... FILE",
        .summary = "Shows how a table of outages is read, fits distributions to it, and writes a\n"
                   "report to results/history. FILE needs a column of durations, a start and an\n"
                   "end, or each probe's time and state; - is standard input. The options settle\n"
                   "what the file leaves open.",
        .details = "Examples:\n"
                   "  fibsim history incidents.csv\n"
                   "  fibsim history incidents.csv --where impact=major --csv\n"
                   "  fibsim history probes.log --time-zone Europe/Paris\n"
                   "  fibsim history export.csv --duration-column 'Down Time' --unit m",
        .most_operands = 1,
    };
    return request_parse(&request, &line, WITH_REPORT | WITH_HISTORY_OPTIONS, argc, argv, error) &&
           (line.operand_count == 1 ||
            fail_input(error, "no file given; try 'fibsim history incidents.csv'")) &&
           examine(&request, line.operands[0], error);
}
