#include "sim/commands/fleet/report.h"

#include "common/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void add_row(Table *table, const FleetStudy *study, const FleetCase *fleet_case,
                    const char *metric, Estimate estimate, const char *note)
{
    table_text(table, fleet_case->policy->spec);
    table_integer(table, fleet_case->clients);
    table_text(table, metric);
    table_estimate(table, &estimate);
    table_integer(table, study->runs);
    table_text(table, fleet_case->scenario ? fleet_case->scenario->name : "");
    table_text(table, note);
}

static void add_cap_row(Table *table, const FleetStudy *study, FleetCase fleet_case,
                        const CapSearch *search)
{
    const Policy *found = &search->found;
    const double cap = found->spec ? (double)found->rule.cap_ns / NS_PER_SECOND : (double)NAN;
    fleet_case.policy = search->asked;
    add_row(table, study, &fleet_case, "smallest_cap", (Estimate){cap, NAN, NAN},
            found->spec ? "" : "no cap is safe");
}

Table fleet_table(const Fleet *fleet)
{
    const FleetStudy *study = &fleet->study;
    Table table = table_make("policy,clients,metric,mean,ci_low,ci_high,runs,scenario,note");
    for (size_t c = 0; c < study->case_count; c++) {
        const FleetCase *fleet_case = &study->cases[c];
        if (fleet->searches)
            add_cap_row(&table, study, *fleet_case, &fleet->searches[c]);
        for (FleetMetric metric = 0; metric < FLEET_METRIC_COUNT; metric++) {
            const FleetMetricInfo *info = &FLEET_METRICS[metric];
            if (!info->in_model[study->model])
                continue;
            const uint64_t undefined = study->runs - (uint64_t)fleet_case->metrics[metric].count;
            const char *why = fleet_why_no_interval(study, fleet_case, metric);
            g_autofree char *note =
                undefined > 0 ? g_strdup_printf("%s in %" PRIu64 " of %" PRIu64 " runs",
                                                info->undefined_when, undefined, study->runs)
                              : g_strconcat(why ? "no interval: " : "", why, NULL);
            add_row(&table, study, fleet_case, info->name,
                    fleet_estimate(study, fleet_case, metric), note);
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

static void add_outage_cells(Table *table, const FleetStudy *study, const FleetCase *fleet_case)
{
    const Estimate back = fleet_estimate(study, fleet_case, FLEET_RECOVERED_99);
    table_text(table, show_share(fleet_lost(fleet_case)).text);
    table_text(table, show_duration(fleet_estimate(study, fleet_case, FLEET_LAG).mean).text);
    table_text(table, show_duration(back.mean).text);
    table_text(table, show_number(fleet_estimate(study, fleet_case, FLEET_RETRIES).mean).text);
    table_format(table, "%s×", show_number(fleet_case->metrics[FLEET_PEAK_LOAD].mean).text);
    table_format(table, "%s×", show_number(fleet_case->metrics[FLEET_PEAK_LOAD].max).text);
    table_text(table, show_share(fleet_case->metrics[FLEET_WASTED_WORK].mean).text);
    table_text(table, show_share(fleet_case->metrics[FLEET_COLLAPSED].mean).text);
}

static void add_contention_cells(Table *table, const FleetStudy *study, const FleetCase *fleet_case)
{
    const Estimate calls = fleet_estimate(study, fleet_case, FLEET_CALLS);
    const Estimate completion = fleet_estimate(study, fleet_case, FLEET_COMPLETION);
    table_text(table, show_number(calls.mean).text);
    table_text(table, show_number(calls.high - calls.mean).text);
    table_text(table, show_duration(completion.mean).text);
    table_text(table, show_duration(completion.high - completion.mean).text);
    table_text(table, show_share(fleet_lost(fleet_case)).text);
}

Table fleet_overview(const Fleet *fleet)
{
    const FleetStudy *study = &fleet->study;
    const size_t groups = study->case_count / fleet->policy_count;
    const bool is_outage = study->model == MODEL_OUTAGE;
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
            (is_outage ? add_outage_cells : add_contention_cells)(&table, study, order[rank]);
        }
    }
    return table;
}
