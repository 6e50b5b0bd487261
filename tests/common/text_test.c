#include "common/report/quote.h"
#include "common/report/table.h"
#include "common/units.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(text, .init = scratch_enter, .fini = scratch_leave);

static const char *const AWKWARD[] = {
    "plain",  "it's \"quoted\"",   "`touch ran` $(touch ran)", "back\\slash @macro {brace}",
    "数据库", "\"7 after a quote",
};

static void assert_quoted(void (*quote)(GString *, const char *), const char *raw,
                          const char *quoted)
{
    g_autoptr(GString) out = g_string_new("");
    quote(out, raw);
    cr_assert_str_eq(out->str, quoted);
}

Test(text, durations_show_their_units)
{
    const struct {
        double seconds;
        const char *shown;
    } cases[] = {{0, "0 s"},         {41.2e-9, "41.2 ns"}, {0.25, "250 ms"}, {0.99999, "1 s"},
                 {59.99, "1m"},      {73.13, "1m 13s"},    {3599.9, "1h"},   {8701, "2h 25m"},
                 {644460, "7d 11h"}, {-90, "-1m 30s"},     {INFINITY, "∞"},  {NAN, "–"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Label label = show_duration(cases[i].seconds);
        cr_assert_str_eq(label.text, cases[i].shown);
    }
}

Test(text, a_share_is_never_rounded_to_all_or_nothing)
{
    const Label labels[] = {show_share(1e-9), show_share(0.99999), show_number(1767.3)};
    cr_assert_str_eq(labels[0].text, "<0.01%");
    cr_assert_str_eq(labels[1].text, ">99.9%");
    cr_assert_str_eq(labels[2].text, "1,767");
}

Test(text, html_and_csv_keep_text_as_text)
{
    assert_quoted(quote_html, "<script a='1'>&\"", "&lt;script a=&#39;1&#39;&gt;&amp;&quot;");
    assert_quoted(quote_csv, "=1+1", "'=1+1");
    assert_quoted(quote_csv, "\t@x", "' @x");
    assert_quoted(quote_csv, "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\"");
    assert_quoted(quote_plain, "a\033[2J\xFF\xC0\x80z", "a [2J???z");
}

Test(text, the_shell_reads_back_what_was_quoted)
{
    for (size_t i = 0; i <= COUNT_OF(AWKWARD); i++) {
        const char *raw = i < COUNT_OF(AWKWARD) ? AWKWARD[i] : "two\nlines, it's \xFF";
        g_autoptr(GString) word = g_string_new("");
        quote_shell(word, raw);
        cr_assert_str_eq(shell_ok("printf %%s %s; test ! -e ran", word->str), raw);
    }
}

Test(text, gnuplot_reads_back_what_was_quoted)
{
    for (size_t i = 0; i < COUNT_OF(AWKWARD); i++) {
        g_autoptr(GString) string = g_string_new("");
        quote_gnuplot(string, AWKWARD[i]);
        const char *printed = shell_ok("gnuplot <<'END' | tr -d '\\n'; test ! -e ran\n"
                                       "set print '-'\nprint %s\nEND",
                                       string->str);
        cr_assert_str_eq(printed, AWKWARD[i]);
    }
}

Test(text, tables_print_as_csv_and_in_columns)
{
    Table table = table_make("name,>value");
    table_text(&table, "数据");
    table_number(&table, -1.0 / 3);
    table_text(&table, "-x");
    table_number(&table, NAN);
    g_autoptr(GString) out = g_string_new("");
    cr_assert_str_eq(table.csv->str, "name,value\n数据,-0.333333333333\n'-x,\n");
    table_write_aligned(&table, out);
    cr_assert_str_eq(out->str, "  name            value\n  ────  ───────────────\n"
                               "  数据  -0.333333333333\n  -x\n");
    table_free(&table);
}

Test(text, one_table_serves_programs_and_people)
{
    g_auto(Table) table = table_make(">lag_s|Lag");
    table_value(&table, 73, "1m 13s");
    cr_assert_str_eq(table.csv->str, "lag_s\n73\n");
    cr_assert_str_eq(table_cell(&table, 0, 0), "Lag");
    cr_assert_str_eq(table_cell(&table, 1, 0), "1m 13s");
}
