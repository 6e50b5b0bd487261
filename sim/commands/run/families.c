/* The second half of the default study: when growing intervals win. */
#include "sim/commands/run/report.h"

#include "common/report/chart.h"
#include "common/units.h"
#include "sim/commands/labels.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { WIDE = 8 }; /* the spread that the verdict speaks of: sigma 2.5 */

static const char *name_of(size_t family)
{
    return family == TUNED_EXPONENTIAL ? "doubling" : label_of_family(TUNED_FAMILY[family]);
}

static void add_gaps(GString *out, const Contest *contest)
{
    g_string_append_printf(out, "fixed is %.0f%% above the best possible schedule",
                           100 * contest_gap(contest, TUNED_FIXED));
    for (size_t f = TUNED_FIXED + 1; f < TUNED_FAMILIES; f++)
        g_string_append_printf(out, "%s%s %.0f%%", list_separator(f, TUNED_FAMILIES, " and "),
                               name_of(f), 100 * contest_gap(contest, f));
    g_string_append(out, ".");
}

void run_judge_families(const Families *families, GString *out)
{
    const Contest *wide = &families->priced[WIDE];
    const bool growth_wins = contest_gap(wide, TUNED_FIBONACCI) < contest_gap(wide, TUNED_FIXED);
    g_string_append_printf(
        out, " Once retries have a price and outages vary widely, growing intervals %s: ",
        growth_wins ? "win" : "still lose");
    add_gaps(out, wide);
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

static void draw_gaps(const Families *families, Report *report)
{
    g_auto(Table) table = table_make("sigma,family,policy,objective_s,gap_pct");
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
    const double factor = exp(families->priced[WIDE].sigma * gsl_cdf_ugaussian_Pinv(0.95));
    g_autofree char *caption = g_strdup_printf(
        "Lower is better. Outages vary widely at sigma %g, where nine in ten last from %s to %s.",
        families->priced[WIDE].sigma, show_duration(FAMILIES_MEDIAN_S / factor).text,
        show_duration(FAMILIES_MEDIAN_S * factor).text);
    chart_finish(&chart, caption);
    report_csv(report, "families.csv", &table);
}

void run_illustrate_families(const Families *families, Report *report)
{
    g_autoptr(GString) out = g_string_new("");
    g_string_printf(out,
                    "That cost hardly counts the load on the service, so a short fixed interval "
                    "wins on it. A fairer test scores a schedule by the time lost after recovery, "
                    "plus %d s for each retry, and gives each family its best first delay and cap.",
                    FAMILIES_PRICE_S);
    report_heading(report, "When does backing off pay?");
    report_paragraphs(report, out->str);
    draw_gaps(families, report);
    g_string_printf(out,
                    "Retries may also be few, as a webhook's are. When %d must cover %d days of "
                    "Heroku's incidents, ",
                    LIMITED_RETRIES, LIMITED_DAYS);
    add_gaps(out, &families->limited);
    report_paragraphs(report, out->str);
}
