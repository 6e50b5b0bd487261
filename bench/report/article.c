/* The experiment of the article that the project grew from: F(48) by recursion and by a loop. */
#include "bench/report/sections.h"
#include "bench/term.h"
#include "common/report/chart.h"

enum { WAYS = 2 };

/* The article's figures, measured in JavaScript. */
static const struct {
    double ns;
    const char *as_printed, *note;
    const char *there, *here;
} article[WAYS] = {
    [RECURSIVE] = {30.101e9, "30.101 s", NULL, "Recursion, article (JavaScript)",
                   "Recursion, this run (C)"},
    [ITERATIVE] = {0.266e6, "0.266 ms", "(0.266 ms)", "Loop, article (JavaScript)",
                   "Loop, this run (C)"},
};

static const char TITLE[] = "The article's experiment: F(48)";

static Table article_table(const Timing *const rows[WAYS])
{
    Table table = table_make("algorithm,>n,>article_ns|article,>median_ns|this run,"
                             ">ci_low_ns|95% from,>ci_high_ns|to,>samples");
    for (size_t way = 0; way < WAYS; way++) {
        const Summary ns = rows[way]->ns;
        table_text(&table, rows[way]->algorithm);
        table_integer(&table, ARTICLE_N);
        table_value(&table, article[way].ns, article[way].as_printed);
        table_value(&table, ns.median, show_ns(ns.median).text);
        table_value(&table, ns.low, ns.samples > 1 ? show_ns(ns.low).text : "–");
        table_value(&table, ns.high, ns.samples > 1 ? show_ns(ns.high).text : "–");
        table_integer(&table, ns.samples);
    }
    return table;
}

static void add_plot(const Timing *const rows[WAYS], Report *report)
{
    DotRow dots[2 * WAYS];
    for (size_t way = 0; way < WAYS; way++) {
        const double seconds = article[way].ns / NS_PER_SECOND;
        const Summary ns = rows[way]->ns;
        dots[2 * way] = (DotRow){
            article[way].there, plot_colour(way), {seconds, seconds, seconds}, article[way].note};
        dots[2 * way + 1] =
            (DotRow){article[way].here,
                     plot_colour(way),
                     {ns.median / NS_PER_SECOND, ns.low / NS_PER_SECOND, ns.high / NS_PER_SECOND},
                     NULL};
    }
    Plot plot = plot_begin(report, "article", TITLE);
    dots_draw(&plot, dots, COUNT_OF(dots),
              (ChartAxis){.label = "Time to compute F(48), on a logarithmic scale",
                          .scale = SCALE_LOG_DURATION},
              "The recursion makes 9,615,053,951 calls, and the loop 47 additions. The article's "
              "times come from another language and machine, so they compare only loosely.");
}

void article_present(const SuiteResult *result, Output *output)
{
    const Timing *rows[WAYS] = {curve_find(result->curves[RECURSIVE], ARTICLE_N),
                                curve_find(result->curves[ITERATIVE], ARTICLE_N)};
    if (!rows[RECURSIVE] || !rows[ITERATIVE])
        return;
    const Table table = article_table(rows);
    report_csv(&output->report, "article.csv", &table);
    output_section(output, TITLE, table);
    add_plot(rows, &output->report);
}
