/* Our time ÷ a baseline's. */
#include "bench/report/sections.h"
#include "common/report/dots.h"

#include <math.h>
#include <stdio.h>

void ratios_conclude(const SuiteResult *result, GString *verdict)
{
    const Figure *figure = result->figures;
    if (result->figure_count > 0)
        g_string_append_printf(verdict,
                               "%s: on one thread, %s takes %.2f times as long as its baseline.\n",
                               result->suite->title, figure->ratio->work, figure->share.median);
}

static void add_rows(const Figure *figure, Table *csv, Table *shown)
{
    const Timing *ours = figure->ours;
    const Timing *baseline = figure->baseline;
    table_text(csv, ours->algorithm);
    table_integer(csv, (uint64_t)ours->n);
    table_integer(csv, ours->threads);
    table_text(csv, baseline->algorithm);
    const double numbers[] = {figure->share.median, figure->share.low, figure->share.high,
                              figure->control};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        table_number(csv, numbers[i]);

    table_text(shown, figure->ratio->work);
    table_text(shown, show_number((double)ours->n).text);
    table_integer(shown, ours->threads);
    table_text(shown, show_ns(ours->ns.median).text);
    table_text(shown, show_ns(baseline->ns.median).text);
    table_format(shown, "%.2f", figure->share.median);
    table_format(shown, "%.2f to %.2f", figure->share.low, figure->share.high);
    table_text(shown, isnan(figure->control) ? "" : show_number(figure->control).text);
    table_text(shown, figure->is_unreliable ? "unreliable" : "");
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
    const Figure *figures = result->figures;
    const size_t count = result->figure_count;
    if (count == 0)
        return;
    g_auto(Table) csv = table_make("algorithm,n,threads,baseline,ratio,ci_low,ci_high,control");
    Table shown = table_make("work,>n,>threads,>ours,>baseline,>ratio,>95% interval,>control,");
    for (size_t i = 0; i < count; i++)
        add_rows(&figures[i], &csv, &shown);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s-ratios.csv", result->suite->name);
    report_csv(&output->report, name, &csv);
    output_section(output, result->suite->title, shown);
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
            "The baseline keeps every event on a binary heap, and must make as many calls to within 1%.",
            output);
}
