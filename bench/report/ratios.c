/* Our time ÷ a baseline's. */
#include "bench/report/sections.h"
#include "common/report/chart.h"

#include <stdio.h>

void ratios_conclude(const SuiteResult *result, GString *verdict)
{
    const Figure *figure = result->figures;
    if (result->figure_count > 0)
        g_string_append_printf(verdict,
                               "%s: on one thread, %s takes %.2f times as long as its baseline.\n",
                               result->suite->title, figure->ratio->work, figure->share.median);
}

static void add_row(Table *table, const Figure *figure)
{
    const Timing *ours = figure->ours;
    const Summary share = figure->share;
    table_text(table, ours->algorithm);
    table_value(table, (double)ours->n, show_number((double)ours->n).text);
    table_integer(table, ours->threads);
    table_text(table, figure->baseline->algorithm);
    table_value(table, share.median, show_number(share.median).text);
    table_value(table, share.low, show_number(share.low).text);
    table_value(table, share.high, show_number(share.high).text);
    g_autofree char *control = g_strconcat(show_number(figure->control).text,
                                           figure->is_unreliable ? " (unreliable)" : "", NULL);
    table_value(table, figure->control, control);
    table_value(table, ours->ns.median, show_ns(ours->ns.median).text);
}

static void draw(const SuiteResult *result, const char *size_name, const char *caption,
                 Report *report)
{
    const size_t count = result->figure_count;
    DotRow rows[MOST_FIGURES];
    Caption labels[MOST_FIGURES];
    for (size_t i = 0; i < count; i++) {
        const Figure *figure = &result->figures[i];
        const bool is_threaded = figure->ours->threads > 1;

        snprintf(labels[i].text, sizeof labels[i].text, "%s, %s %s%s", figure->ratio->work,
                 size_name, show_number((double)figure->ours->n).text,
                 is_threaded ? ", 2 threads" : "");
        rows[i] = (DotRow){labels[i].text,
                           plot_colour(is_threaded ? 0 : 1),
                           {figure->share.median, figure->share.low, figure->share.high},
                           figure->is_unreliable ? "?" : NULL};
    }
    Plot plot = plot_begin(report, result->suite->name, result->suite->title);
    dots_draw(
        &plot, rows, count,
        (ChartAxis){.label = "Our time ÷ the baseline's (below 1 is faster)", .scale = SCALE_LOG},
        caption);
}

static void present(const SuiteResult *result, const char *size_name, const char *caption,
                    Output *output)
{
    if (result->figure_count == 0)
        return;
    Table table = table_make("algorithm,>n,>threads,baseline,>ratio,>ci_low|95% from,>ci_high|to,"
                             ">control,>median_ns|our time");
    for (size_t i = 0; i < result->figure_count; i++)
        add_row(&table, &result->figures[i]);
    g_autofree char *name = g_strconcat(result->suite->name, "-ratios.csv", NULL);
    report_csv(&output->report, name, &table);
    output_section(output, result->suite->title, table);
    report_paragraphs(&output->report,
                      "A ratio is the median of each round's. The control is the time of two "
                      "independent jobs at once ÷ one. Above 1.2 the second core was not free, and "
                      "the figure beside it is unreliable.");
    draw(result, size_name, caption, &output->report);
}

void speed_present(const SuiteResult *result, Output *output)
{
    present(result, "n =",
            "One thread is set against GMP's mpz_fib_ui, followed by mpz_get_str for decimal, and "
            "two threads against one. A question mark is a figure taken when the second core was "
            "not free.",
            output);
}

void montecarlo_present(const SuiteResult *result, Output *output)
{
    present(result, "trials:",
            "Recovery is uniform up to 10 minutes. One thread is set against a plain loop that "
            "keeps three sums, and two threads against one. Ours also keeps five metrics, "
            "intervals and quantiles.",
            output);
}

void traffic_present(const SuiteResult *result, Output *output)
{
    present(result, "requests a second:",
            "One run of the default study under errors=30%, with the service scaled to the rate. "
            "The baseline keeps every event on a binary heap, and must make as many calls to "
            "within 1%.",
            output);
}
