/* The largest F(n) in one second. */
#include "bench/report/sections.h"
#include "bench/term.h"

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
