#include "sim/commands/run/families.h"

#include "common/report/chart.h"
#include "common/units.h"
#include "sim/commands/labels.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* The spreads that the words speak of: sigma 1 and 2.5. */
enum { NARROW = 2, WIDE = 8 };

static const char *name_of(size_t family)
{
    return family == TUNED_EXPONENTIAL ? "×2" : label_of_family(TUNED_FAMILY[family]);
}

/* "fixed is 80% from the best possible schedule, ×2 19%...", from the worst. */
static void add_gaps(GString *out, const Contest *contest)
{
    bool is_told[TUNED_FAMILIES] = {false};
    for (size_t told = 0; told < TUNED_FAMILIES; told++) {
        size_t worst = TUNED_FAMILIES;
        for (size_t f = 0; f < TUNED_FAMILIES; f++)
            if (!is_told[f] &&
                (worst == TUNED_FAMILIES || contest_gap(contest, f) > contest_gap(contest, worst)))
                worst = f;
        is_told[worst] = true;
        g_string_append(out, list_separator(told, TUNED_FAMILIES, " and "));
        g_string_append_printf(out, "%s %s%.0f%%%s", name_of(worst), told == 0 ? "is " : "",
                               100 * contest_gap(contest, worst),
                               told == 0 ? " above the best possible schedule" : "");
    }
}

void families_verdict(const Families *families, GString *out)
{
    const Contest *wide = &families->priced[WIDE];
    const bool growth_wins = contest_gap(wide, TUNED_FIBONACCI) < contest_gap(wide, TUNED_FIXED);
    g_string_append_printf(
        out, " Once retries have a price and outages vary widely, growing intervals %s: ",
        growth_wins ? "win" : "still lose");
    add_gaps(out, wide);
    const Contest *limited = &families->limited;
    g_string_append_printf(
        out,
        ". When %d retries must cover %d days, Fibonacci is %.0f%% above the best, and a "
        "fixed interval %.1f times as bad.",
        LIMITED_RETRIES, LIMITED_DAYS, 100 * contest_gap(limited, TUNED_FIBONACCI),
        1 + contest_gap(limited, TUNED_FIXED));
}

static void add_spread(GString *out, const Contest *contest)
{
    const double factor = exp(contest->sigma * gsl_cdf_ugaussian_Pinv(0.95));
    g_string_append_printf(out, "nine outages in ten last from %s to %s (sigma %g)",
                           show_duration(FAMILIES_MEDIAN_S / factor).text,
                           show_duration(FAMILIES_MEDIAN_S * factor).text, contest->sigma);
}

void families_details(const Families *families, GString *out)
{
    const Contest *narrow = &families->priced[NARROW];
    const Contest *wide = &families->priced[WIDE];
    g_string_append_printf(
        out,
        "Cost ignores the load on the service, so a short fixed interval has to win on it. "
        "The fair test prices a retry at %d s of waiting, and gives each family its best "
        "base and cap. Outages vary widely when ",
        FAMILIES_PRICE_S);
    add_spread(out, wide);
    g_string_append_printf(
        out, "; Fibonacci then gets %.0f%% of the possible gain over a fixed interval. When ",
        100 - 100 * contest_gap(wide, TUNED_FIBONACCI) / contest_gap(wide, TUNED_FIXED));
    add_spread(out, narrow);
    g_string_append_printf(out, ", a fixed interval is within %.1f%% of the best.\n",
                           100 * contest_gap(narrow, TUNED_FIXED));
    g_string_append_printf(
        out,
        "The second test limits retries, as a webhook sender does, on Heroku's incidents. There ");
    add_gaps(out, &families->limited);
    g_string_append_printf(
        out,
        ". To see it:\n  fibsim advise --recovery heroku-incidents --max-retries %d "
        "--max-time %dd\n",
        LIMITED_RETRIES, LIMITED_DAYS);
}

static void add_row(Table *table, const Contest *contest, size_t family)
{
    g_autoptr(GString) spec = g_string_new("");
    policy_spell(spec, &contest->tuned[family].policy);
    table_number(table, contest->sigma);
    table_text(table, fibretry_family_name(TUNED_FAMILY[family]));
    table_text(table, spec->str);
    table_number(table, contest->tuned[family].objective);
    table_number(table, 100 * contest_gap(contest, family));
}

void families_illustrate(const Families *families, Report *report)
{
    Table table = table_make("sigma,family,policy,objective_s,gap_pct");
    Chart chart;
    chart_begin(&chart, report, "families", "Backing off pays when outages vary widely");
    chart_panel(
        &chart, "",
        (ChartAxis){"Spread of outage lengths (sigma of a lognormal)", SCALE_LINEAR, 0.45, 3.05},
        (ChartAxis){.label = "Per cent above the best possible schedule", .scale = SCALE_LINEAR});
    for (size_t f = 0; f < TUNED_FAMILIES; f++)
        chart_series(&chart, name_of(f), colour_of_family(TUNED_FAMILY[f]), STYLE_BEADS);
    for (const Contest *contest = families->priced; contest < families->priced + SPREADS;
         contest++) {
        for (size_t f = 0; f < TUNED_FAMILIES; f++) {
            chart_point(&chart, f, contest->sigma, 100 * contest_gap(contest, f));
            add_row(&table, contest, f);
        }
    }
    g_autoptr(GString) caption = g_string_new("");
    g_string_append_printf(
        caption,
        "Lower is better. A schedule scores its mean lag + %d s × mean retries, and the "
        "median outage lasts %s. On the left ",
        FAMILIES_PRICE_S, show_duration(FAMILIES_MEDIAN_S).text);
    add_spread(caption, &families->priced[0]);
    g_string_append(caption, ", and on the right ");
    add_spread(caption, &families->priced[SPREADS - 1]);
    g_string_append(caption, ".");
    chart_finish(&chart, caption->str);
    report_csv(report, "families.csv", &table);
    table_free(&table);
}
