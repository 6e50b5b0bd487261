/* Time against n, for suites word, big and retry: a plot with a close-up, and a short table. */
#include "bench/report/sections.h"
#include "bench/term.h"
#include "common/report/chart.h"

#include <math.h>

typedef struct {
    const int64_t *headline_sizes;
    size_t headline_count;
    bool logarithmic_n;
    const char *n_label;     /* NULL for "Index n" */
    size_t close_up_from;    /* the close-up has this contender and those after it */
    const char *ratio_label; /* if not NULL, the close-up shows multiples of the control's time */
    const char *close_up_title;
    const char *caption;
} CurvesView;

static Table headline_table(const SuiteResult *result, const CurvesView *view)
{
    g_autoptr(GString) header = g_string_new("n");
    for (size_t i = 0; i < result->suite->contender_count; i++)
        g_string_append_printf(header, ",>%s", result->suite->contenders[i].name);
    Table table = table_make(header->str);

    for (size_t size = 0; size < view->headline_count; size++) {
        const int64_t n = view->headline_sizes[size];
        table_text(&table, show_number((double)n).text);
        for (size_t i = 0; i < result->suite->contender_count; i++) {
            const Timing *row = curve_find(result->curves[i], n);
            table_text(&table, show_ns(row ? row->ns.median : (double)NAN).text);
        }
    }
    return table;
}

/* A time in seconds or, given a control, as a multiple of the control's time at the same n. */
static void add_time(Chart *chart, size_t series, int64_t n, double ns, const Curve *control)
{
    double unit_ns = NS_PER_SECOND;
    if (control) {
        const Timing *row = curve_find(*control, n);
        unit_ns = row ? row->ns.median : (double)NAN;
    }
    chart_point(chart, series, (double)n, ns / unit_ns);
}

/* Contender i has two series: 2i for its medians, and 2i + 1 for their intervals. */
static void add_curve(Chart *chart, size_t contender, Curve curve, const Curve *control)
{
    for (size_t j = 0; j < curve.count; j++) {
        add_time(chart, 2 * contender, curve.rows[j].n, curve.rows[j].ns.median, control);
        add_time(chart, 2 * contender + 1, curve.rows[j].n, curve.rows[j].ns.low, control);
    }
    for (size_t j = curve.count; j-- > 0;)
        add_time(chart, 2 * contender + 1, curve.rows[j].n, curve.rows[j].ns.high, control);
}

static void present(const SuiteResult *result, const CurvesView *view, Output *output)
{
    const Suite *suite = result->suite;
    const ChartAxis n = {.label = view->n_label ? view->n_label : "Index n",
                         .scale = view->logarithmic_n ? SCALE_LOG : SCALE_LINEAR};
    const ChartAxis time = {.label = "Time per call", .scale = SCALE_LOG_DURATION};
    Chart chart;
    chart_begin(&chart, &output->report, suite->name, suite->title);
    chart.most_x_tics = 8; /* one for each power of ten, up to the big suite's last n */
    chart_panel(&chart, "All algorithms", n, time);
    for (size_t i = 0; i < suite->contender_count; i++) {
        const size_t own = i == PLOT_BLACK ? suite->control : i;
        const char *colour = plot_colour(i == suite->control ? PLOT_BLACK : own);
        chart_series(&chart, suite->contenders[i].name, colour, STYLE_BEADS);
        chart_series(&chart, "", colour, STYLE_BAND);
        add_curve(&chart, i, result->curves[i], NULL);
    }

    const Curve control = result->curves[suite->control];
    const ChartAxis ratio = {.label = view->ratio_label, .scale = SCALE_LOG};
    chart_panel(&chart, view->close_up_title, n, ratio.label ? ratio : time);
    for (size_t i = view->close_up_from; i < suite->contender_count; i++)
        add_curve(&chart, i, result->curves[i], ratio.label ? &control : NULL);
    chart_finish(&chart, view->caption);
    output_section(output, suite->title, headline_table(result, view));
}

void word_conclude(const SuiteResult *result, GString *verdict)
{
    const Contender *recursion = &result->suite->contenders[RECURSIVE];
    Growth growth;
    if (growth_fit(result->curves[RECURSIVE], recursion->model, recursion->fit_from, &growth))
        g_string_append_printf(verdict, "The recursion's time grows as %s; theory says %s.\n",
                               show_growth(&growth).text, recursion->theory);
}

void word_present(const SuiteResult *result, Output *output)
{
    static const int64_t headline[] = {10, 20, 30, ARTICLE_N, FIB_MAX_INDEX_U64};
    const CurvesView view = {
        .headline_sizes = headline,
        .headline_count = COUNT_OF(headline),
        .close_up_from = ITERATIVE,
        .close_up_title = "Without the recursion",
        .caption = "Median time of one call, with its 95% interval as a band. F(93) is the last "
                   "term that fits in 64 bits. GMP reads these terms from a table, so its line is "
                   "the cost of a call and its check.",
    };
    present(result, &view, output);
}

void big_present(const SuiteResult *result, Output *output)
{
    static const int64_t headline[] = {30, 1000, 10000, 100000, 1000000, LAST_BIG_N};
    const CurvesView view = {
        .headline_sizes = headline,
        .headline_count = COUNT_OF(headline),
        .logarithmic_n = true,
        .close_up_from = MATRIX,
        .ratio_label = "Time ÷ gmp's time",
        .close_up_title = "The fast algorithms beside GMP",
        .caption = "Median time of one call, with its 95% interval as a band. The result stays in "
                   "binary. A line ends where its algorithm would need too much time or, for the "
                   "memoized form, memory. The five algorithms share GMP's multiplication; auto is "
                   "doubling on libfib's own.",
    };
    present(result, &view, output);
}

void retry_conclude(const SuiteResult *result, GString *verdict)
{
    const Timing *slowest = NULL;
    for (size_t i = 0; i < result->suite->control; i++) {
        const Curve curve = result->curves[i];
        for (size_t j = 0; j < curve.count; j++)
            if (!slowest || curve.rows[j].ns.median > slowest->ns.median)
                slowest = &curve.rows[j];
    }
    if (slowest)
        g_string_append_printf(
            verdict, "The next retry delay, with jitter, takes at most %s (%s, at retry %s).\n",
            show_ns(slowest->ns.median).text, slowest->algorithm,
            show_number((double)slowest->n).text);
}

void retry_present(const SuiteResult *result, Output *output)
{
    const CurvesView view = {
        .headline_sizes = result->suite->sizes,
        .headline_count = result->suite->size_count,
        .logarithmic_n = true,
        .n_label = "Retry number n",
        .ratio_label = "Time ÷ rand_r's time",
        .close_up_title = "Against one random number from libc",
        .caption = "Median time of one fibretry_backoff_next(), jitter included, over the 16 "
                   "retries from n, with its 95% interval as a band. The uncapped policy is an "
                   "exponential that is still growing at the billionth retry.",
    };
    present(result, &view, output);
}
