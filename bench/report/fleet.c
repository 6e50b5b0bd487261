/* The fleet simulator's speed, and how it holds up as the fleet grows. */
#include "bench/report/sections.h"

#include <math.h>

static double millions_a_second(Curve curve, size_t size)
{
    return 1e3 * curve.rows[size].events / curve.rows[size].ns.median;
}

static double slowdown(Curve curve, size_t size)
{
    return size > 0 ? curve.rows[size].ns.median / curve.rows[size - 1].ns.median : (double)NAN;
}

void fleet_conclude(const SuiteResult *result, GString *verdict)
{
    double slowest = HUGE_VAL;
    for (size_t c = 0; c < result->suite->contender_count; c++)
        slowest = fmin(slowest, millions_a_second(result->curves[c], 0));
    g_string_append_printf(
        verdict, "A fleet of 10,000 runs at %s million events a second or more on one core.\n",
        show_number(slowest).text);
}

void fleet_present(const SuiteResult *result, Output *output)
{
    Table table =
        table_make("Case,Policy,>Clients,>Events,>Time,>Million a second,>Against a tenth");
    for (size_t c = 0; c < result->suite->contender_count; c++) {
        const Curve curve = result->curves[c];
        for (size_t size = 0; size < curve.count; size++) {
            table_text(&table, size == 0 ? result->suite->contenders[c].name : "");
            table_text(&table, size == 0 ? result->suite->specs[c] : "");
            table_text(&table, show_number((double)curve.rows[size].n).text);
            table_text(&table, show_number(curve.rows[size].events).text);
            table_text(&table, show_ns(curve.rows[size].ns.median).text);
            table_text(&table, show_number(millions_a_second(curve, size)).text);
            table_text(&table, show_number(slowdown(curve, size)).text);
        }
    }
    output_section(output, result->suite->title, table);
}
