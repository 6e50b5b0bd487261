/* The experiment of the article that the project grew from: F(48) by recursion and by a loop. */
#include "bench/report/sections.h"
#include "bench/term.h"
#include "common/report/dots.h"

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

static bool find_rows(const SuiteResult *result, const Timing *rows[WAYS])
{
    for (size_t way = 0; way < WAYS; way++)
        rows[way] = curve_find(result->curves[way], ARTICLE_N);
    return rows[RECURSIVE] && rows[ITERATIVE];
}

static void add_tables(const Timing *const rows[WAYS], Output *output)
{
    g_auto(Table) csv = table_make("algorithm,n,article_ns,median_ns,ci_low_ns,ci_high_ns,samples");
    Table shown = table_make("algorithm,>article,>this run,>95% interval,>samples");
    for (size_t way = 0; way < WAYS; way++) {
        const Summary ns = rows[way]->ns;
        table_text(&csv, rows[way]->algorithm);
        const double numbers[] = {ARTICLE_N, article[way].ns, ns.median,
                                  ns.low,    ns.high,         (double)ns.samples};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            table_number(&csv, numbers[i]);

        table_text(&shown, rows[way]->algorithm);
        table_text(&shown, article[way].as_printed);
        table_text(&shown, show_ns(ns.median).text);
        if (ns.samples > 1)
            table_format(&shown, "%s to %s", show_ns(ns.low).text, show_ns(ns.high).text);
        else
            table_text(&shown, "–");
        table_integer(&shown, ns.samples);
    }
    report_csv(&output->report, "article.csv", &csv);
    output_section(output, TITLE, shown);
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
    const Timing *rows[WAYS];
    if (!find_rows(result, rows))
        return;
    add_tables(rows, output);
    add_plot(rows, &output->report);
}
