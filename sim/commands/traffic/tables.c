#include "sim/commands/traffic/report.h"

/* Each metric's name, and when a run leaves it undefined. */
static const char *const METRICS[TRAFFIC_METRIC_COUNT][2] = {
    [TRAFFIC_SUCCESS] = {"success", "no request began"},
    [TRAFFIC_SUCCESS_AFTER] = {"success_after", "no request began"},
    [TRAFFIC_LOST] = {"lost", ""},
    [TRAFFIC_AMPLIFICATION] = {"amplification", "no request began"},
    [TRAFFIC_LATENCY_P50] = {"latency_p50", "no request succeeded"},
    [TRAFFIC_LATENCY_P99] = {"latency_p99", "no request succeeded"},
    [TRAFFIC_COLLAPSED] = {"collapsed", ""},
    [TRAFFIC_RECOVERY] = {"recovery", "it collapsed"},
    [TRAFFIC_SUCCESS_BEFORE] = {"success_before", "no request began"}};

Table traffic_table(const TrafficStudy *study)
{
    Table table = table_make("fault,policy,metric,mean,ci_low,ci_high,runs,note");
    for (size_t c = 0; c < study->fault_count * study->stack_count; c++) {
        for (TrafficMetric metric = 0; metric < TRAFFIC_METRIC_COUNT; metric++) {
            const double undefined = (double)study->runs - study->cases[c].metrics[metric].count;
            const char *why = NULL;
            const Estimate estimate = traffic_estimate(study, &study->cases[c], metric, &why);
            table_text(&table, study->faults[c / study->stack_count]);
            table_text(&table, study->stacks[c % study->stack_count]);
            table_text(&table, METRICS[metric][0]);
            table_estimate(&table, &estimate);
            table_integer(&table, study->runs);
            if (undefined > 0)
                table_format(&table, "%s in %.0f of %.0f runs", METRICS[metric][1], undefined,
                             (double)study->runs);
            else
                table_format(&table, "%s%s", why ? "no interval: " : "", why ? why : "");
        }
    }
    return table;
}

static double mean_of(const TrafficCase *traffic_case, TrafficMetric metric)
{
    return moments_estimate(&traffic_case->metrics[metric]).mean;
}

Table traffic_overview(const TrafficStudy *study, const char *kind)
{
    g_autofree char *header =
        g_strconcat("Fault,", kind, ",>Lost,>Success,>After,>Calls,>p99,>Recovery", NULL);
    Table table = table_make(header);
    for (size_t fault = 0; fault < study->fault_count; fault++) {
        size_t order[MOST_STACKS];
        traffic_rank(study, (Set)1 << fault, order);
        for (size_t rank = 0; rank < study->stack_count; rank++) {
            const TrafficCase *each = traffic_case(study, fault, order[rank]);
            const double collapsed = mean_of(each, TRAFFIC_COLLAPSED);
            table_text(&table, rank == 0 ? study->faults[fault] : "");
            table_text(&table, study->labels[order[rank]]);
            table_text(&table, show_number(round(mean_of(each, TRAFFIC_LOST))).text);
            table_text(&table, show_share(mean_of(each, TRAFFIC_SUCCESS)).text);
            table_text(&table, show_share(mean_of(each, TRAFFIC_SUCCESS_AFTER)).text);
            table_format(&table, "%s×", show_number(mean_of(each, TRAFFIC_AMPLIFICATION)).text);
            table_text(&table, show_duration(mean_of(each, TRAFFIC_LATENCY_P99)).text);
            if (collapsed > 0 && collapsed < 1)
                table_format(&table, "%s collapse", show_share(collapsed).text);
            else
                table_text(&table, collapsed > 0
                                       ? "collapse"
                                       : show_duration(mean_of(each, TRAFFIC_RECOVERY)).text);
        }
    }
    return table;
}
