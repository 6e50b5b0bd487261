/* What advice for a fleet adds: its load, and the simulation that confirms it. */
#include "sim/commands/advise/report.h"

#include "sim/commands/labels.h"

#include <math.h>

static void add_outcome(GString *out, const FleetStudy *study, const FleetCase *fleet_case)
{
    const double back = fleet_estimate(study, fleet_case, FLEET_RECOVERED_99).mean;
    if (fleet_case->metrics[FLEET_COLLAPSED].mean > 0)
        g_string_append(out, "collapses the service");
    else if (isnan(back))
        g_string_append_printf(out, "leaves %s of them without a reply",
                               show_share(fleet_lost(fleet_case)).text);
    else
        g_string_append_printf(out, "has 99%% of them back %s after the service",
                               show_duration(back).text);
}

void advice_fleet_verdict(const Advice *advice, GString *out)
{
    const FleetStudy *study = &advice->confirmation.fleet.study;
    g_string_append_printf(
        out,
        ". With %s clients and room for %s calls a second, it keeps the load to %s of "
        "capacity whenever the service returns, and in a simulation of %s it ",
        show_number((double)advice->question.clients).text,
        show_number(advice->question.capacity).text,
        show_share(advice->rows[ROW_RECOMMENDED].load).text, advice->confirmation.outage.label);
    add_outcome(out, study, &study->cases[0]);
    g_string_append(out, ".\n");
}

void advice_fleet_details(const Advice *advice, GString *out)
{
    const FleetStudy *study = &advice->confirmation.fleet.study;
    const Service *service = &study->service;
    g_string_append_printf(
        out,
        "Load is the most retries expected in any second, as a share of capacity. Within "
        "%s, no policy has a lower mean lag than the fastest row; the optimal "
        "row is for a client on its own. ",
        show_share(advice->problem.max_load).text);
    const double peak = fleet_estimate(study, &study->cases[0], FLEET_PEAK_LOAD_MAX).mean;
    g_string_append_printf(
        out,
        "The simulation ran every client %s times, with a timeout of %s, a queue of %s "
        "calls, no later arrivals and no random failures. Its busiest second reached %s of "
        "capacity%s.",
        show_number((double)study->runs).text, show_setting(service->timeout, FEW_DIGITS).text,
        show_number((double)service->queue).text, show_share(peak).text,
        peak > advice->rows[ROW_RECOMMENDED].load ? ", as chance adds a little to what is expected"
                                                  : "");
    for (size_t c = 1; c < study->case_count; c++) {
        g_string_append(out, " ");
        label_start_policy(out, study->cases[c].policy);
        g_string_append(out, " ");
        add_outcome(out, study, &study->cases[c]);
        g_string_append(out, ".");
    }
    g_string_append(out, "\n");
}

static void add_interval(Table *table, Estimate estimate, Label (*show)(double))
{
    if (isnan(estimate.high))
        table_text(table, show(estimate.mean).text);
    else
        table_format(table, "%s ± %s", show(estimate.mean).text,
                     show(estimate.high - estimate.mean).text);
}

Table advice_fleet_table(const Advice *advice)
{
    const FleetStudy *study = &advice->confirmation.fleet.study;
    Table table =
        table_make("In the simulation,>Not back,>Lag,>99% back,>Retries,>Peak load,>Collapsed");
    for (const FleetCase *row = study->cases; row < study->cases + study->case_count; row++) {
        table_text(&table, row->policy->label);
        table_text(&table, show_share(fleet_lost(row)).text);
        add_interval(&table, fleet_estimate(study, row, FLEET_LAG), show_duration);
        add_interval(&table, fleet_estimate(study, row, FLEET_RECOVERED_99), show_duration);
        add_interval(&table, fleet_estimate(study, row, FLEET_RETRIES), show_number);
        add_interval(&table, fleet_estimate(study, row, FLEET_PEAK_LOAD), show_share);
        table_text(&table, show_share(row->metrics[FLEET_COLLAPSED].mean).text);
    }
    return table;
}
