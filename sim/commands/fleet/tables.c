#include "sim/commands/fleet/report.h"

#include <inttypes.h>
#include <stdio.h>

static void add_row(Table *table, const Fleet *fleet, const FleetCase *fleet_case,
                    const Policy *policy, const char *metric, Estimate estimate, const char *note)
{
    table_text(table, policy->spec);
    table_integer(table, fleet_case->clients);
    table_text(table, metric);
    table_estimate(table, &estimate);
    table_integer(table, fleet->runs);
    table_text(table, fleet_case->scenario ? fleet_case->scenario->name : "");
    table_text(table, note);
}

Table fleet_table(const Fleet *fleet)
{
    Table table = table_make("policy,clients,metric,mean,ci_low,ci_high,runs,scenario,note");
    for (size_t c = 0; c < fleet->case_count; c++) {
        const FleetCase *fleet_case = &fleet->cases[c];
        const Policy *capped = &fleet_case->capped;
        const double cap = capped->spec ? (double)capped->rule.cap_ns / NS_PER_SECOND : (double)NAN;
        if (fleet->find_cap)
            add_row(&table, fleet, fleet_case, fleet_case->asked, "smallest_cap",
                    (Estimate){cap, NAN, NAN}, capped->spec ? "" : "no cap is safe");
        for (FleetMetric metric = 0; metric < FLEET_METRIC_COUNT; metric++) {
            const FleetMetricInfo *info = &FLEET_METRICS[metric];
            if (!info->in_model[fleet->model])
                continue;
            const uint64_t undefined = fleet->runs - (uint64_t)fleet_case->metrics[metric].count;
            const char *why = fleet_why_no_interval(fleet, fleet_case, metric);
            g_autofree char *note =
                undefined > 0 ? g_strdup_printf("%s in %" PRIu64 " of %" PRIu64 " runs",
                                                info->undefined_when, undefined, fleet->runs)
                              : g_strconcat(why ? "no interval: " : "", why, NULL);
            add_row(&table, fleet, fleet_case, fleet_case->policy, info->name,
                    fleet_estimate(fleet, fleet_case, metric), note);
        }
    }
    return table;
}

Caption fleet_group_name(const FleetCase *fleet_case)
{
    Caption name;
    snprintf(name.text, sizeof name.text, "%s client%s%s%.180s",
             show_number((double)fleet_case->clients).text, fleet_case->clients == 1 ? "" : "s",
             fleet_case->scenario ? " and " : "",
             fleet_case->scenario ? label_fit(fleet_case->scenario->label, 60).text : "");
    return name;
}

static void add_outage_cells(Table *table, const Fleet *fleet, const FleetCase *fleet_case)
{
    const Estimate back = fleet_estimate(fleet, fleet_case, FLEET_RECOVERED_99);
    table_text(table, show_share(fleet_lost(fleet_case)).text);
    table_text(table, show_duration(fleet_estimate(fleet, fleet_case, FLEET_LAG).mean).text);
    table_text(table, show_duration(back.mean).text);
    table_text(table, show_number(fleet_estimate(fleet, fleet_case, FLEET_RETRIES).mean).text);
    table_format(table, "%s×", show_number(fleet_case->metrics[FLEET_PEAK_LOAD].mean).text);
    table_format(table, "%s×", show_number(fleet_case->metrics[FLEET_PEAK_LOAD].max).text);
    table_text(table, show_share(fleet_case->metrics[FLEET_WASTED_WORK].mean).text);
    table_text(table, show_share(fleet_case->metrics[FLEET_COLLAPSED].mean).text);
}

static void add_contention_cells(Table *table, const Fleet *fleet, const FleetCase *fleet_case)
{
    const Estimate calls = fleet_estimate(fleet, fleet_case, FLEET_CALLS);
    const Estimate completion = fleet_estimate(fleet, fleet_case, FLEET_COMPLETION);
    table_text(table, show_number(calls.mean).text);
    table_text(table, show_number(calls.high - calls.mean).text);
    table_text(table, show_duration(completion.mean).text);
    table_text(table, show_duration(completion.high - completion.mean).text);
    table_text(table, show_share(fleet_lost(fleet_case)).text);
}

Table fleet_overview(const Fleet *fleet)
{
    const size_t groups = fleet->case_count / fleet->policy_count;
    const bool is_outage = fleet->model == MODEL_OUTAGE;
    char header[128];
    snprintf(header, sizeof header, "%sPolicy,%s", groups > 1 ? "Fleet," : "",
             is_outage ? ">Not back,>Lag,>99% back,>Retries,>Peak after,>Worst,>Wasted,>Collapsed"
                       : ">Calls,>± 95%,>Completion,>± 95%,>Gave up");
    Table table = table_make(header);
    for (size_t group = 0; group < groups; group++) {
        const Ranking ranking = fleet_rank(fleet, group);
        const FleetCase *const *order = ranking.order;
        for (size_t rank = 0; rank < fleet->policy_count; rank++) {
            if (groups > 1)
                table_text(&table, rank == 0 ? fleet_group_name(order[0]).text : "");
            table_text(&table, order[rank]->policy->label);
            (is_outage ? add_outage_cells : add_contention_cells)(&table, fleet, order[rank]);
        }
    }
    return table;
}
