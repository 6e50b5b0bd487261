#include "common/report/chart.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(chart, .init = scratch_enter, .fini = scratch_leave);

static const ChartAxis LOG = {.label = "", .scale = SCALE_LOG};
static const char LONG_A[] =
    "a very long name for the first service in region east of the big cluster at night";
static const char LONG_B[] =
    "a very long name for the first service in region west of the big cluster at night";

static Report begin(void)
{
    Report report;
    Error error = {0};
    cr_assert(report_open(&report, "work/out", "table.csv", &error));
    return report;
}

static void publish(Report *report)
{
    Error error = {0};
    cr_assert(report_publish(report, "", &error), "%s", error.message);
    report_close(report);
}

Test(chart, says_what_it_cannot_show)
{
    Report report = begin();
    static Chart chart;
    chart_begin(&chart, &report, "c", "");
    chart_series(&chart, LONG_A, plot_colour(0), STYLE_DOT);
    chart_series(&chart, LONG_B, plot_colour(1), STYLE_DOT);
    const struct {
        const char *title;
        double first, second;
    } panels[] = {{"whole", 1, 10},
                  {"cut", 1, 11},
                  {"zero", 1, 0},
                  {"empty", HUGE_VAL, HUGE_VAL},
                  {"unknown", NAN, NAN}};
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        chart_panel(&chart, panels[i].title, LOG, (ChartAxis){"", SCALE_LOG, 1, 10});
        chart_point(&chart, 0, 1, panels[i].first);
        chart_point(&chart, 1, 2, panels[i].second);
    }
    chart_finish(&chart, "");
    chart_begin(&chart, &report, "whole", "");
    chart_panel(&chart, "", LOG, LOG);
    chart_point(&chart, chart_series(&chart, "", plot_colour(0), STYLE_DOT), 1, 1);
    chart_finish(&chart, "");
    publish(&report);

    cr_assert_str_eq(shell_ok("grep figcaption out/report.html"),
                     "<figcaption> Values that the axes cannot show are left out.</figcaption>\n"
                     "<figcaption></figcaption>\n");
    assert_lacks(shell_ok("cat out/whole.svg"), "Nothing to draw");
    static const char *const drawn[] = {"no value fits the axes.", "at night<", "at night (2)<"};
    for (size_t i = 0; i < COUNT_OF(drawn); i++)
        assert_contains(shell_ok("cat out/c.svg"), drawn[i]);
}

Test(chart, dots_keep_labels_apart_and_explain_a_missing_dot)
{
    Report report = begin();
    const DotRow rows[] = {{LONG_A, "#000000", {0, 0, 0}, NULL},
                           {LONG_B, "#000000", {HUGE_VAL, NAN, NAN}, NULL}};
    Plot plot = plot_begin(&report, "d", "");
    dots_draw(&plot, rows, COUNT_OF(rows), LOG, "");
    publish(&report);
    assert_contains(shell_ok("grep figcaption out/report.html"), "has no dot");
    static const char *const drawn[] = {"Nothing to draw", "at night<", "at night (2)<"};
    for (size_t i = 0; i < COUNT_OF(drawn); i++)
        assert_contains(shell_ok("cat out/d.svg"), drawn[i]);
}

Test(chart, a_title_alone_in_its_row_may_fill_it)
{
    Report report = begin();
    static Chart chart;
    static const char *const rows[][4] = {
        {"alone", "", LONG_A, ""}, {"crowded", "", LONG_A, "x"}, {"edge", LONG_A, "", ""}};
    for (size_t r = 0; r < COUNT_OF(rows); r++) {
        chart_begin(&chart, &report, rows[r][0], "");
        chart.columns = 3;
        chart_series(&chart, "", plot_colour(0), STYLE_DOT);
        for (size_t column = 1; column <= 3; column++) {
            chart_panel(&chart, rows[r][column], LOG, LOG);
            chart_point(&chart, 0, 1, 1);
        }
        chart_finish(&chart, "");
    }
    publish(&report);
    assert_contains(shell_ok("cat out/alone.svg"), LONG_A);
    assert_lacks(shell_ok("cat out/crowded.svg out/edge.svg"), LONG_A);
}
