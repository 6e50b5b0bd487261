#include "bench/report/ratios.h"

#include "bench/report/output.h"
#include "common/report/dots.h"

#include <math.h>
#include <stdio.h>

enum { MOST_FIGURES = 32 };

/* Above this, the machine did not really have two cores for us. */
static const double WORST_CONTROL = 1.2;

typedef struct {
    const Ratio *ratio;
    const Timing *ours, *baseline;
    Summary share;
    double control; /* NaN on one thread */
} Figure;

static double control_at(const Suite *suite, const Timings *timings, const RatiosView *view,
                         int64_t n)
{
    const Timing *one = curve_find(suite_curve(suite, view->one_job, timings), n);
    const Timing *two = curve_find(suite_curve(suite, view->two_jobs, timings), n);
    return one && two ? timing_ratio(two, one).median : HUGE_VAL;
}

static size_t find_figures(const Suite *suite, const Timings *timings, const RatiosView *view,
                           Figure figures[MOST_FIGURES])
{
    size_t count = 0;
    for (const Ratio *ratio = view->ratios; ratio < view->ratios + view->count; ratio++) {
        const Curve curve = suite_curve(suite, ratio->ours, timings);
        for (const Timing *ours = curve.rows; ours < curve.rows + curve.count; ours++) {
            const Timing *baseline =
                curve_find(suite_curve(suite, ratio->baseline, timings), ours->n);
            if (baseline && count < MOST_FIGURES)
                figures[count++] = (Figure){
                    ratio, ours, baseline, timing_ratio(ours, baseline),
                    ours->threads > 1 ? control_at(suite, timings, view, ours->n) : (double)NAN};
        }
    }
    return count;
}

static const char *outcome_of(const Figure *figure)
{
    if (figure->control > WORST_CONTROL)
        return "unreliable";
    return figure->share.median <= figure->ratio->target ? "met" : "missed";
}

void ratios_conclude(const Suite *suite, const Timings *timings, const RatiosView *view,
                     Text *verdict)
{
    Figure figures[MOST_FIGURES];
    const size_t count = find_figures(suite, timings, view, figures);
    if (count == 0)
        return;
    size_t met = 0;
    size_t unreliable = 0;
    for (size_t i = 0; i < count; i++) {
        unreliable += figures[i].control > WORST_CONTROL;
        met += !(figures[i].control > WORST_CONTROL) &&
               figures[i].share.median <= figures[i].ratio->target;
    }
    text_format(
        verdict, "%s: %s takes %.2f of its baseline's time on one thread. Targets met: %zu of %zu",
        suite->title, figures[0].ratio->work, figures[0].share.median, met, count - unreliable);
    if (unreliable > 0)
        text_format(verdict, ", and %zu more cannot be judged, as the second core was not free",
                    unreliable);
    text_add(verdict, ".\n");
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
                              figure->ratio->target, figure->control};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        table_number(csv, numbers[i]);
    table_text(csv, outcome_of(figure));

    table_text(shown, figure->ratio->work);
    table_text(shown, show_number((double)ours->n).text);
    table_integer(shown, ours->threads);
    table_text(shown, show_ns(ours->ns.median).text);
    table_text(shown, show_ns(baseline->ns.median).text);
    table_format(shown, "%.2f", figure->share.median);
    table_format(shown, "%.2f to %.2f", figure->share.low, figure->share.high);
    table_format(shown, "%.2f", figure->ratio->target);
    table_text(shown, isnan(figure->control) ? "" : show_number(figure->control).text);
    table_text(shown, outcome_of(figure));
}

static void draw(const Suite *suite, const RatiosView *view, const Figure *figures, size_t count,
                 Report *report)
{
    DotRow rows[MOST_FIGURES];
    Caption labels[MOST_FIGURES];
    for (size_t i = 0; i < count; i++) {
        const Figure *figure = &figures[i];
        const bool is_threaded = figure->ours->threads > 1;
        const char *note = figure->control > WORST_CONTROL ? "on 2 threads ?" : "on 2 threads";
        snprintf(labels[i].text, sizeof labels[i].text, "%s, %s %s", figure->ratio->work,
                 view->size_name, show_number((double)figure->ours->n).text);
        rows[i] = (DotRow){labels[i].text,
                           plot_colour(is_threaded ? 0 : 1),
                           {figure->share.median, figure->share.low, figure->share.high},
                           is_threaded ? note : NULL};
    }
    Plot plot = plot_begin(report, suite->name, suite->title);
    dots_draw(
        &plot, rows, count,
        (ChartAxis){.label = "Our time ÷ the baseline's (below 1 is faster)", .scale = SCALE_LOG},
        view->caption);
}

void ratios_present(const Suite *suite, const Timings *timings, const RatiosView *view,
                    Output *output)
{
    Figure figures[MOST_FIGURES];
    const size_t count = find_figures(suite, timings, view, figures);
    if (count == 0)
        return;
    Table csv =
        table_make("algorithm,n,threads,baseline,ratio,ci_low,ci_high,target,control,outcome");
    Table shown =
        table_make("work,>n,>threads,>ours,>baseline,>ratio,>95% interval,>target,>control,");
    for (size_t i = 0; i < count; i++)
        add_rows(&figures[i], &csv, &shown);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s-ratios.csv", suite->name);
    report_csv(&output->report, name, &csv);
    table_free(&csv);
    output_section(output, suite->title, shown);
    report_paragraphs(
        &output->report,
        "A ratio is the median of each round's. The control is the time of two independent jobs at "
        "once ÷ one. "
        "Above 1.2 the second core was not free, and the figure beside it is unreliable.");
    draw(suite, view, figures, count, &output->report);
}
