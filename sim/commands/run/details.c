/* What stands below the results: how to read them, other readings, caveats and the next step. */
#include "sim/commands/run/report.h"

#include "sim/commands/call_words.h"
#include "sim/commands/next_command.h"
#include "sim/commands/run/families.h"
#include "sim/commands/scenario_set.h"

#include <math.h>

static void add_method(GString *out, const Comparison *comparison)
{
    g_string_append_printf(
        out,
        "Lag is how long the client stays down after the service is back, and cost is its "
        "retries × its last delay. Each policy met the same %s random outages; without "
        "jitter, lag and retries are exact.",
        show_number((double)comparison->trials).text);
    if (comparison_has_giving_up(comparison))
        g_string_append(out,
                        " Means leave out the calls that give up, so only a policy that gives up "
                        "least can be marked lowest.");
    g_string_append(out, "\n");
}

static void add_reading(GString *out, const Comparison *comparison, Metric metric,
                        const char *reading)
{
    const size_t leader = scenarios_leader(comparison, metric);
    const Scenarios wins = scenarios_won(comparison, metric, leader);
    g_string_append(out, reading);
    if (wins) {
        scenarios_add_policy(out, comparison, leader);
        g_string_append(out, " costs least");
        scenarios_add_where(out, comparison, wins);
    }
    g_string_append(out, wins ? ". " : "no policy is clearly ahead. ");
}

/* The article's own comparison, which the fixed interval's wins would hide. */
static void add_duel(GString *out, const Comparison *comparison)
{
    const size_t other = comparison->policy_count - 1;
    const Scenarios wins = scenarios_beaten(comparison, METRIC_COST, 0, other);
    g_string_append_printf(out, "Head to head, Fibonacci %s less than ",
                           wins ? "costs" : "does not cost");
    scenarios_add_policy(out, comparison, other);
    if (wins)
        scenarios_add_where(out, comparison, wins);
    g_string_append(out, ".");
}

static void add_other_readings(GString *out, const Run *run)
{
    add_reading(out, &run->comparison, METRIC_COST_AT_RECOVERY,
                "With the clock stopped at the moment of recovery, ");
    add_reading(out, &run->comparison, METRIC_COST_LAG, "Counting only the time after it, ");
    add_duel(out, &run->comparison);
    g_string_append(out, "\n");
}

static bool has_uncapped(const Comparison *comparison)
{
    for (size_t p = 0; p < comparison->policy_count; p++)
        if (fibretry_delay_window(&comparison->policies[p].rule, UINT64_MAX).high_ns == INT64_MAX)
            return true;
    return false;
}

static void add_heavy_tails(GString *out, const Comparison *comparison)
{
    static const char *const consequences[] = {
        [TAIL_INFINITE_VARIANCE] = "cost has an infinite variance: it has no interval, and its "
                                   "sampled mean settles slowly. Trust the exact value and",
        [TAIL_INFINITE_MEAN] = "cost and retries have infinite means, so they rank nothing. "
                               "Compare the lag and",
    };
    for (Tail tail = TAIL_INFINITE_VARIANCE; tail <= TAIL_INFINITE_MEAN; tail++) {
        Scenarios heavy = 0;
        for (size_t s = 0; s < comparison->scenario_count; s++)
            for (size_t p = 0; p < comparison->policy_count; p++)
                heavy |= (Scenarios)(metric_tail(METRIC_COST, &comparison->policies[p].rule,
                                                 comparison_recovery(comparison, s)) == tail)
                         << s;
        if (heavy) {
            g_string_append(out, "The tail is so heavy");
            scenarios_add_where(out, comparison, heavy);
            g_string_append_printf(
                out, " that %s the quantiles.%s\n", consequences[tail],
                has_uncapped(comparison)
                    ? " Without a cap, delays grow until they saturate at "
                      "292 years, so an uncapped policy's means say more about that limit "
                      "than about it."
                    : "");
        }
    }
}

static void add_missing_intervals(GString *out, const Comparison *comparison)
{
    bool is_missing = false;
    for (size_t i = 0; i < comparison->scenario_count * comparison->policy_count; i++) {
        const Estimate *metrics = comparison->scores[i].sampled.metrics;
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            is_missing |= isfinite(metrics[metric].mean) && isnan(metrics[metric].low);
    }
    if (is_missing)
        g_string_append(
            out, "Some intervals are left out, because the sample cannot support them: a few rare "
                 "trials decide those means. Trust the exact values, or try more --trials.\n");
}

void run_details(const Run *run, GString *out)
{
    const Comparison *comparison = &run->comparison;
    add_method(out, comparison);
    if (run->families)
        families_details(run->families, out);
    if (!run->has_own_policies)
        add_other_readings(out, run);
    add_heavy_tails(out, comparison);
    add_missing_intervals(out, comparison);
    words_of_caller(out, &comparison->calls);
    g_string_append(out, " With many clients, short or unjittered retries can keep a "
                         "service down after the fault is gone. To test that:\n");
    suggest_fleet(out, &comparison->policies[scenarios_leader(comparison, METRIC_LAG)],
                  run->inputs);
}
