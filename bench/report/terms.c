/* The suites of Fibonacci numbers: word, big and reach. */
#include "bench/report/curves.h"
#include "bench/report/sections.h"
#include "bench/term.h"

void word_conclude(const SuiteResult *result, GString *verdict)
{
    if (result->has_growth[RECURSIVE])
        g_string_append_printf(verdict, "The recursion's time grows as %s; theory says %s.\n",
                               show_growth(&result->growths[RECURSIVE]).text,
                               result->suite->contenders[RECURSIVE].theory);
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
    curves_present(result, &view, output);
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
    curves_present(result, &view, output);
}

void reach_conclude(const SuiteResult *result, GString *verdict)
{
    g_string_append_printf(
        verdict, "In one second the recursion reaches F(%s), the loop F(%s), and doubling F(%s).\n",
        show_number((double)result->curves[RECURSIVE].rows->n).text,
        show_number((double)result->curves[ITERATIVE].rows->n).text,
        show_number((double)result->curves[DOUBLING].rows->n).text);
}

void reach_present(const SuiteResult *result, Output *output)
{
    Table table = table_make("algorithm,>largest n,>timed again,");
    for (size_t i = 0; i < result->suite->contender_count; i++) {
        const Timing *row = result->curves[i].rows;
        table_text(&table, row->algorithm);
        table_text(&table, show_number((double)row->n).text);
        table_text(&table, show_ns(row->ns.median).text);
        table_text(&table, row->n == fib_max_index(term_algorithm(&result->suite->contenders[i]))
                               ? "its limit"
                               : "");
    }
    output_section(output, result->suite->title, table);
}
