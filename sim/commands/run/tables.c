#include "sim/commands/run/report.h"

#include "common/units.h"

Table run_summary_table(const Comparison *comparison)
{
    Table table = table_make("scenario,policy,metric,mean,ci_low,ci_high,exact,p50,p95,p99,"
                             "gave_up,trials");
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        for (size_t p = 0; p < comparison->policy_count; p++) {
            const Evaluation *score = comparison_score(comparison, s, p);
            for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
                table_text(&table, comparison->scenarios[s].name);
                table_text(&table, comparison->policies[p].spec);
                table_text(&table, metric_name(metric));
                table_estimate(&table, &score->sampled.metrics[metric]);
                table_number(&table, score->exact.mean[metric]);
                table_number(&table, score->sampled.percentiles[metric][50]);
                table_number(&table, score->sampled.percentiles[metric][95]);
                table_number(&table, score->sampled.percentiles[metric][99]);
                table_number(&table, score->sampled.gave_up);
                table_integer(&table, comparison->trials);
            }
        }
    }
    return table;
}

Table run_differences_table(const Comparison *comparison)
{
    Table table = table_make("scenario,policy,minus_policy,metric,mean,ci_low,ci_high");
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        for (size_t p = 1; p < comparison->policy_count; p++) {
            for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
                table_text(&table, comparison->scenarios[s].name);
                table_text(&table, comparison->policies[p].spec);
                table_text(&table, comparison->policies[0].spec);
                table_text(&table, metric_name(metric));
                table_estimate(&table,
                               &comparison_score(comparison, s, p)->sampled.differences[metric]);
            }
        }
    }
    return table;
}

static void add_sweep(Table *table, const Scenario *scenario, fibretry_family family,
                      const char *key, const Sweep *sweep)
{
    for (const SweepPoint *point = sweep->points; point < sweep->points + sweep->count; point++) {
        table_text(table, scenario->name);
        table_text(table, fibretry_family_name(family));
        table_text(table, key);
        table_number(table, point->x);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            table_number(table, point->means.mean[metric]);
    }
}

Table run_sweeps_table(const Comparison *comparison, const Curves *curves)
{
    Table table =
        table_make("scenario,family,key,value,cost,cost_at_recovery,cost_lag,retries,lag");
    for (size_t s = 0; s < curves->scenario_count; s++)
        for (size_t f = 0; f < SWEPT_FAMILIES; f++)
            add_sweep(&table, &comparison->scenarios[s], SWEPT_FAMILY[f], "base",
                      &curves->scenarios[s].by_base[f]);
    for (size_t s = 0; s < curves->scenario_count; s++)
        add_sweep(&table, &comparison->scenarios[s], FIBRETRY_EXPONENTIAL, "factor",
                  &curves->scenarios[s].by_factor);
    return table;
}

static void add_mean(Table *table, const Comparison *comparison, size_t scenario, size_t policy,
                     Metric metric)
{
    const double mean = evaluation_mean(comparison_score(comparison, scenario, policy), metric);
    table_format(table, "%s%s",
                 comparison_is_lowest(comparison, scenario, metric, policy) ? "* " : "",
                 run_show_mean(metric, mean).text);
}

Table run_overview_table(const Comparison *comparison)
{
    bool with_gave_up = false;
    for (size_t p = 0; p < comparison->policy_count; p++)
        with_gave_up |= comparison_most_giving_up(comparison, p) >= GIVING_UP_THAT_MATTERS;
    Table table = table_make(with_gave_up ? "Outages,Policy,>Gives up,>Cost (s),>Lag,>Retries"
                                          : "Outages,Policy,>Cost (s),>Lag,>Retries");
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        for (size_t p = 0; p < comparison->policy_count; p++) {
            table_text(&table, p == 0 ? comparison->scenarios[s].label : "");
            table_text(&table, comparison->policies[p].label);
            if (with_gave_up)
                table_text(&table,
                           show_share(evaluation_gave_up(comparison_score(comparison, s, p))).text);
            add_mean(&table, comparison, s, p, METRIC_COST);
            add_mean(&table, comparison, s, p, METRIC_LAG);
            add_mean(&table, comparison, s, p, METRIC_RETRIES);
        }
    }
    return table;
}
