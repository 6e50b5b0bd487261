/* Fitted growth beside theory, and the crossovers. */
#include "bench/report/sections.h"

#include <math.h>

/* The same findings for programs and for people. */
typedef struct {
    Table csv, shown;
} Tables;

static void add_fits(Tables *tables, const SuiteResult *result)
{
    const Suite *suite = result->suite;
    const char *group = suite->name;
    for (size_t i = 0; i < suite->contender_count; i++) {
        const Contender *contender = &suite->contenders[i];
        const Growth fit = result->growths[i];
        if (!result->has_growth[i])
            continue;
        table_text(&tables->csv, suite->name);
        table_text(&tables->csv, contender->name);
        table_text(&tables->csv, contender->theory);
        table_text(&tables->csv, growth_model_name(fit.model));
        const double numbers[] = {fit.estimate,  fit.low,           fit.high,
                                  fit.r_squared, (double)fit.n_min, (double)fit.n_max};
        for (size_t j = 0; j < COUNT_OF(numbers); j++)
            table_number(&tables->csv, numbers[j]);

        table_text(&tables->shown, group);
        table_text(&tables->shown, contender->name);
        table_text(&tables->shown, contender->theory);
        table_text(&tables->shown, show_growth(&fit).text);
        table_format(&tables->shown, "%.3f to %.3f", fit.low, fit.high);
        table_format(&tables->shown, "%s to %s", show_number((double)fit.n_min).text,
                     show_number((double)fit.n_max).text);
        group = "";
    }
}

/* Adds a CSV row for each rival that contender `index` overtakes, and lists them in `rivals`. */
static void find_overtaken(const SuiteResult *result, size_t index, Table *csv, GString *rivals)
{
    const Suite *suite = result->suite;
    for (size_t rival = 0; rival < suite->contender_count; rival++) {
        const Crossover at = result->crossovers[index][rival];
        if (!result->overtakes[index][rival])
            continue;
        table_text(csv, suite->name);
        table_text(csv, suite->contenders[index].name);
        table_text(csv, suite->contenders[rival].name);
        table_number(csv, at.n);
        table_number(csv, (double)at.n_low);
        table_number(csv, (double)at.n_high);
        g_string_append_printf(rivals, "%s%s at %s", rivals->len > 0 ? "; " : "",
                               suite->contenders[rival].name, show_number(round(at.n)).text);
    }
}

static void add_crossovers(Tables *tables, const SuiteResult *result)
{
    const Suite *suite = result->suite;
    const char *group = suite->name;
    for (size_t i = 0; i < suite->contender_count; i++) {
        g_autoptr(GString) rivals = g_string_new("");
        find_overtaken(result, i, &tables->csv, rivals);
        if (rivals->len > 0) {
            table_text(&tables->shown, group);
            table_text(&tables->shown, suite->contenders[i].name);
            table_text(&tables->shown, rivals->str);
            group = "";
        }
    }
}

static void publish(Tables *tables, const char *file, const char *heading, const char *note,
                    Output *output)
{
    report_csv(&output->report, file, &tables->csv);
    table_free(&tables->csv);
    if (table_rows(&tables->shown) == 1) {
        table_free(&tables->shown);
        return;
    }
    output_section(output, heading, tables->shown);
    report_paragraphs(&output->report, note);
}

void scaling_present(const Results *results, Output *output)
{
    Tables fits = {
        table_make("suite,algorithm,theory,model,estimate,ci_low,ci_high,r_squared,n_min,n_max"),
        table_make("suite,algorithm,theory,fitted,>95% interval,>over n"),
    };
    Tables crossovers = {
        table_make("suite,algorithm,overtakes,n,n_low,n_high"),
        table_make("suite,algorithm,overtakes (at about n)"),
    };
    for (size_t i = 0; i < results->suites.count; i++) {
        add_fits(&fits, &results->by_suite[i]);
        add_crossovers(&crossovers, &results->by_suite[i]);
    }
    publish(
        &fits, "growth.csv", "Growth beside theory",
        "Each law is a least-squares fit to the medians, and the interval is for its one "
        "parameter. A call's fixed cost pulls an exponent down. Outgrowing a cache pushes it up.",
        output);
    publish(&crossovers, "crossovers.csv", "Crossovers",
            "An algorithm overtakes another if it is clearly slower at some n, and from a later n "
            "stays faster. The point is interpolated between the two nearest measured sizes.",
            output);
}
