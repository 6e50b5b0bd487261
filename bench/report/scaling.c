/* Fitted growth beside theory, and the crossovers. */
#include "bench/report/sections.h"

#include <math.h>

static void add_fit(Table *table, const SuiteResult *result, size_t index)
{
    const Contender *contender = &result->suite->contenders[index];
    Growth fit;
    if (!growth_fit(result->curves[index], contender->model, contender->fit_from, &fit))
        return;
    table_text(table, result->suite->name);
    table_text(table, contender->name);
    table_text(table, contender->theory);
    table_text(table, growth_model_name(fit.model));
    table_value(table, fit.estimate, show_growth(&fit).text);
    const double numbers[] = {fit.low, fit.high, fit.r_squared, (double)fit.n_min,
                              (double)fit.n_max};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        table_value(table, numbers[i], show_number(numbers[i]).text);
}

static void add_crossovers(Table *table, const SuiteResult *result, size_t index)
{
    const Suite *suite = result->suite;
    for (size_t rival = 0; rival < suite->contender_count; rival++) {
        Crossover at;
        if (!crossover_find(result->curves[index], result->curves[rival], &at))
            continue;
        table_text(table, suite->name);
        table_text(table, suite->contenders[index].name);
        table_text(table, suite->contenders[rival].name);
        const double sizes[] = {at.n, (double)at.n_low, (double)at.n_high};
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            table_value(table, sizes[i], show_number(round(sizes[i])).text);
    }
}

static void publish(Report *report, const Table *table, const char *file, const char *heading,
                    const char *note)
{
    report_csv(report, file, table);
    if (table_rows(table) == 1)
        return;
    report_heading(report, heading);
    report_table(report, table);
    report_paragraphs(report, note);
}

void scaling_present(const Results *results, Report *report)
{
    g_auto(Table) fits =
        table_make("suite,algorithm,theory,model,estimate|fitted,>ci_low|95% from,>ci_high|to,"
                   ">r_squared|R²,>n_min|from n,>n_max|to n");
    g_auto(Table) crossovers =
        table_make("suite,algorithm,overtakes,>n|at about n,>n_low|between,>n_high|and");
    for (size_t i = 0; i < results->suite_count; i++) {
        const SuiteResult *result = &results->suites[i];
        /* Contenders without a theory are cases of one job, and no rivals. */
        for (size_t j = 0;
             j < result->suite->contender_count && result->suite->contenders[j].theory; j++) {
            add_fit(&fits, result, j);
            add_crossovers(&crossovers, result, j);
        }
    }
    publish(
        report, &fits, "growth.csv", "Growth beside theory",
        "Each law is a least-squares fit to the medians, and the interval is for its one "
        "parameter. A call's fixed cost pulls an exponent down. Outgrowing a cache pushes it up.");
    publish(report, &crossovers, "crossovers.csv", "Crossovers",
            "An algorithm overtakes another if it is clearly slower at some n, and from a later n "
            "stays faster. The point is interpolated between the two nearest measured sizes.");
}
