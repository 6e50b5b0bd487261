/* The finding in at most three sentences. Every claim is read from the scores. */
#include "sim/commands/run/report.h"

#include "sim/commands/run/families.h"
#include "sim/commands/scenario_set.h"

#include <math.h>
#include <string.h>

static Label show_mean(Metric metric, double mean)
{
    return metric == METRIC_LAG ? show_duration(mean) : show_number(mean);
}

/* "5 s", or "5 s to 1m 13s" over several scenarios. */
static void add_means(GString *out, const Comparison *comparison, Scenarios set, Metric metric,
                      size_t policy)
{
    double low = NAN;
    double high = NAN;
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        const double mean = set >> s & 1
                                ? evaluation_mean(comparison_score(comparison, s, policy), metric)
                                : (double)NAN;
        low = fmin(low, mean);
        high = fmax(high, mean);
    }
    if (strcmp(show_mean(metric, low).text, show_mean(metric, high).text) != 0)
        g_string_append_printf(out, "%s to ", show_mean(metric, low).text);
    g_string_append(out, show_mean(metric, high).text);
}

static double most_giving_up(const Comparison *comparison, size_t policy)
{
    double most = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++)
        most = fmax(most, evaluation_gave_up(comparison_score(comparison, s, policy)));
    return most;
}

static void add_giving_up(GString *out, const Comparison *comparison)
{
    size_t least = 0;
    size_t most = 0;
    for (size_t p = 1; p < comparison->policy_count; p++) {
        least = most_giving_up(comparison, p) < most_giving_up(comparison, least) ? p : least;
        most = most_giving_up(comparison, p) > most_giving_up(comparison, most) ? p : most;
    }
    const double low = most_giving_up(comparison, least);
    const double high = most_giving_up(comparison, most);
    const char *up_to = comparison->scenario_count > 1 ? "up to " : "";
    if (comparison->policy_count > 1 && high - low < GIVING_UP_THAT_MATTERS)
        g_string_append(out, "Each policy");
    else
        scenarios_add_policy(out, comparison, most);
    if (high == 0)
        g_string_append(out, " outlasts every outage");
    else
        g_string_append_printf(out, " gives up on %s%s of calls", up_to, show_share(high).text);
    if (high - low >= GIVING_UP_THAT_MATTERS) {
        g_string_append(out, ", and ");
        scenarios_add_policy(out, comparison, least);
        g_string_append_printf(out, " on %s%s", low > 0 ? up_to : "",
                               low > 0 ? show_share(low).text : "none");
    }
    g_string_append(out, ".");
}

/* The next best in that scenario. */
static size_t runner_up(const Comparison *comparison, size_t scenario, Metric metric, size_t leader)
{
    size_t order[MOST_POLICIES];
    comparison_rank(comparison, scenario, metric, order);
    return order[order[0] == leader];
}

/* False, and silent, if no policy is clearly the lowest anywhere. */
static bool add_leader(GString *out, const Comparison *comparison, Metric metric, const char *claim,
                       const char *unit)
{
    const size_t leader = scenarios_leader(comparison, metric);
    const Scenarios wins = scenarios_won(comparison, metric, leader);
    if (!wins)
        return false;
    g_string_append(out, " ");
    scenarios_add_policy(out, comparison, leader);
    g_string_append(out, claim);
    scenarios_add_where(out, comparison, wins);
    g_string_append(out, ": ");
    add_means(out, comparison, wins, metric, leader);
    g_string_append(out, unit);
    const size_t first = (size_t)__builtin_ctzll(wins);
    const size_t next = runner_up(comparison, first, metric, leader);
    if (scenarios_count(wins) == 1 && !comparison_gives_up_less(comparison, first, leader, next)) {
        g_string_append(out, ", against ");
        add_means(out, comparison, wins, metric, next);
        g_string_append(out, " for ");
        scenarios_add_policy(out, comparison, next);
    }
    g_string_append(out, ".");
    return true;
}

/* Of the policy that gives up least, unless it always does. */
static void add_figures(GString *out, const Comparison *comparison)
{
    size_t policy = 0;
    for (size_t p = 1; p < comparison->policy_count; p++)
        policy = most_giving_up(comparison, p) < most_giving_up(comparison, policy) ? p : policy;
    if (most_giving_up(comparison, policy) == 1)
        return;
    g_string_append(out, " ");
    scenarios_add_policy(out, comparison, policy);
    g_string_append(out, " is back ");
    add_means(out, comparison, UINT64_MAX, METRIC_LAG, policy);
    g_string_append(out, " after the service on average, with ");
    add_means(out, comparison, UINT64_MAX, METRIC_RETRIES, policy);
    g_string_append(out, " retries.");
}

static void judge_own_policies(GString *out, const Comparison *comparison)
{
    add_giving_up(out, comparison);
    if (!add_leader(out, comparison, METRIC_LAG, " is back soonest",
                    " after the service on average"))
        add_figures(out, comparison);
    if (!add_leader(out, comparison, METRIC_RETRIES, " makes the fewest retries", "") &&
        comparison->policy_count > 1 && !comparison_has_giving_up(comparison))
        g_string_append(out, " No policy clearly makes the fewest retries.");
}

/* The default policies, of which Fibonacci is the first. */
static void judge_the_guess(GString *out, const Comparison *comparison)
{
    const size_t leader = scenarios_leader(comparison, METRIC_COST);
    const Scenarios wins = scenarios_won(comparison, METRIC_COST, leader);
    if (!wins) {
        g_string_append(out,
                        "No policy clearly has the least attempts × time since the last retry.");
        return;
    }
    if (leader == 0) {
        g_string_append(
            out, "Of these policies, Fibonacci has the least attempts × time since the last retry");
    } else {
        g_string_append(
            out,
            "Fibonacci intervals do not minimise attempts × time since the last retry: they cost ");
        scenarios_add_ratios(out, comparison, wins, METRIC_COST, 0, leader);
        g_string_append(out, " as much as ");
        scenarios_add_policy(out, comparison, leader);
    }
    scenarios_add_where(out, comparison, wins);
    g_string_append(out, ".");
}

void run_verdict(const Run *run, GString *out)
{
    const Comparison *comparison = &run->comparison;
    (run->has_own_policies ? judge_own_policies : judge_the_guess)(out, comparison);
    if (run->families) {
        families_verdict(run->families, out);
    } else if (!run->has_own_policies) {
        add_leader(out, comparison, METRIC_LAG, " is back soonest",
                   " after the service on average");
        add_leader(out, comparison, METRIC_RETRIES, " makes the fewest retries", "");
    }
    g_string_append(out, "\n");
}
