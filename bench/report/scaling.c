#include "bench/report/scaling.h"

#include "bench/report/output.h"

#include <math.h>

/* The same findings for programs and for people. */
typedef struct {
    Table csv, shown;
} Tables;

static void add_fits(Tables *tables, const Suite *suite, const Timings *timings)
{
    const char *group = suite->name;
    for (size_t i = 0; i < suite->contender_count; i++) {
        const Contender *contender = &suite->contenders[i];
        Growth fit;
        if (!suite_growth(suite, i, timings, &fit))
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
static void find_overtaken(const Suite *suite, size_t index, const Timings *timings, Table *csv,
                           Text *rivals)
{
    for (size_t rival = 0; rival < suite->contender_count; rival++) {
        Crossover at;
        if (!crossover_find(suite_curve(suite, index, timings), suite_curve(suite, rival, timings),
                            &at))
            continue;
        table_text(csv, suite->name);
        table_text(csv, suite->contenders[index].name);
        table_text(csv, suite->contenders[rival].name);
        table_number(csv, at.n);
        table_number(csv, (double)at.n_low);
        table_number(csv, (double)at.n_high);
        text_format(rivals, "%s%s at %s", rivals->length > 0 ? "; " : "",
                    suite->contenders[rival].name, show_number(round(at.n)).text);
    }
}

static void add_crossovers(Tables *tables, const Suite *suite, const Timings *timings)
{
    const char *group = suite->name;
    for (size_t i = 0; i < suite->contender_count; i++) {
        if (!suite->contenders[0].theory) /* its contenders are cases, not rival algorithms */
            break;
        Text rivals = {0};
        find_overtaken(suite, i, timings, &tables->csv, &rivals);
        if (rivals.length > 0) {
            table_text(&tables->shown, group);
            table_text(&tables->shown, suite->contenders[i].name);
            table_text(&tables->shown, text_string(&rivals));
            group = "";
        }
        text_free(&rivals);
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

void scaling_present(const Suites *suites, const Timings *timings, Output *output)
{
    Tables fits = {
        table_make("suite,algorithm,theory,model,estimate,ci_low,ci_high,r_squared,n_min,n_max"),
        table_make("suite,algorithm,theory,fitted,>95% interval,>over n"),
    };
    Tables crossovers = {
        table_make("suite,algorithm,overtakes,n,n_low,n_high"),
        table_make("suite,algorithm,overtakes (at about n)"),
    };
    for (size_t i = 0; i < suites->count; i++) {
        add_fits(&fits, suites->items[i], timings);
        add_crossovers(&crossovers, suites->items[i], timings);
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
