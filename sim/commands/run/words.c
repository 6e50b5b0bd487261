/* The finding in at most three sentences, and the lines below the table. */
#include "sim/commands/run/report.h"

#include "sim/commands/labels.h"

#include <math.h>
#include <string.h>

Label run_show_mean(Metric metric, double mean)
{
    return metric == METRIC_LAG ? show_duration(mean) : show_number(mean);
}

static void add_policy(GString *out, const Comparison *comparison, size_t policy)
{
    g_string_append(out, "“");
    label_add(out, comparison->policies[policy].label);
    g_string_append(out, "”");
}

/*
 * "5 s to 1m 13s": its means in the scenarios that it wins, or in all if it wins none. For cost, it
 * is how many times as much the first policy costs.
 */
static void add_range(GString *out, const Comparison *comparison, Metric metric, Leader leader)
{
    double low = NAN;
    double high = NAN;
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        if (leader.wins > 0 && !comparison_is_lowest(comparison, s, metric, leader.policy))
            continue;
        double value = evaluation_mean(comparison_score(comparison, s, leader.policy), metric);
        if (metric == METRIC_COST) {
            const double ratio =
                evaluation_mean(comparison_score(comparison, s, 0), metric) / value;
            value = ratio < 1.1 ? ratio : round(10 * ratio) / 10;
        }
        low = fmin(low, value);
        high = fmax(high, value);
    }
    if (strcmp(run_show_mean(metric, low).text, run_show_mean(metric, high).text) != 0)
        g_string_append_printf(out, "%s to ", run_show_mean(metric, low).text);
    g_string_append(out, run_show_mean(metric, high).text);
}

static void add_where(GString *out, const Comparison *comparison, Leader leader)
{
    if (leader.wins < comparison->scenario_count)
        g_string_append_printf(out, " on %zu of %zu kinds of outage", leader.wins,
                               comparison->scenario_count);
    else if (leader.wins > 1)
        g_string_append_printf(
            out, leader.wins == 2 ? " on both kinds of outage" : " on all %zu kinds of outage",
            leader.wins);
}

/* Returns the policy that gives up least. */
static size_t add_giving_up(GString *out, const Comparison *comparison)
{
    double shares[MOST_POLICIES] = {0};
    size_t least = 0;
    size_t most = 0;
    for (size_t p = 0; p < comparison->policy_count; p++) {
        shares[p] = comparison_most_giving_up(comparison, p);
        least = shares[p] < shares[least] ? p : least;
        most = shares[p] > shares[most] ? p : most;
    }
    if (shares[most] < GIVING_UP_THAT_MATTERS)
        return least;
    const char *up_to = comparison->scenario_count > 1 ? "up to " : "";
    if (least == most && comparison->policy_count > 1)
        g_string_append(out, "Each policy");
    else
        add_policy(out, comparison, most);
    g_string_append_printf(out, " gives up on %s%s of failed calls", up_to,
                           show_share(shares[most]).text);
    if (least != most) {
        g_string_append(out, ", and ");
        add_policy(out, comparison, least);
        g_string_append_printf(out, " on %s%s", shares[least] > 0 ? up_to : "",
                               shares[least] > 0 ? show_share(shares[least]).text : "none");
    }
    g_string_append(out, ". ");
    return least;
}

/* False, and silent, if no policy is clearly the lowest anywhere. */
static bool add_leader(GString *out, const Comparison *comparison, Metric metric)
{
    const Leader leader = comparison_leader(comparison, metric);
    if (leader.wins == 0)
        return false;
    add_policy(out, comparison, leader.policy);
    g_string_append(out, metric == METRIC_LAG ? " is back soonest" : " makes the fewest retries");
    add_where(out, comparison, leader);
    g_string_append(out, ": ");
    add_range(out, comparison, metric, leader);
    g_string_append(out, metric == METRIC_LAG ? " after the service on average. " : ". ");
    return true;
}

static void judge_own_policies(GString *out, const Comparison *comparison)
{
    const Leader steadiest = {.policy = add_giving_up(out, comparison)};
    if (!add_leader(out, comparison, METRIC_LAG) &&
        comparison_most_giving_up(comparison, steadiest.policy) < 1) {
        add_policy(out, comparison, steadiest.policy);
        g_string_append(out, " is back ");
        add_range(out, comparison, METRIC_LAG, steadiest);
        g_string_append(out, " after the service on average, with ");
        add_range(out, comparison, METRIC_RETRIES, steadiest);
        g_string_append(out, " retries. ");
    }
    add_leader(out, comparison, METRIC_RETRIES);
}

/* Of the default policies, among which Fibonacci is the first. */
static void judge_conjecture(GString *out, const Comparison *comparison)
{
    const Leader leader = comparison_leader(comparison, METRIC_COST);
    if (leader.wins == 0) {
        g_string_append(out,
                        "No policy clearly has the least attempts × time since the last retry.");
        return;
    }
    if (leader.policy == 0) {
        g_string_append(
            out, "Of these policies, Fibonacci has the least attempts × time since the last retry");
    } else {
        g_string_append(
            out,
            "Fibonacci intervals do not minimise attempts × time since the last retry: they cost ");
        add_range(out, comparison, METRIC_COST, leader);
        g_string_append(out, " times as much as ");
        add_policy(out, comparison, leader.policy);
    }
    add_where(out, comparison, leader);
    g_string_append(out, ".");
}

static void add_heavy_tail(GString *out, const Comparison *comparison)
{
    Tail heaviest = TAIL_LIGHT;
    for (size_t s = 0; s < comparison->scenario_count; s++)
        for (size_t p = 0; p < comparison->policy_count; p++)
            heaviest = MAX(heaviest, metric_tail(METRIC_COST, &comparison->policies[p].rule,
                                                 comparison_recovery(comparison, s)));
    if (heaviest == TAIL_INFINITE_MEAN)
        g_string_append(
            out,
            "A tail is so heavy that cost and retries have infinite means: compare the lag.\n");
    else if (heaviest == TAIL_INFINITE_VARIANCE)
        g_string_append(out, "A tail is so heavy that sampled costs settle slowly: trust exact "
                             "ones, and quantiles.\n");
}

void run_words(const Run *run, Findings *findings)
{
    const Comparison *comparison = &run->comparison;
    if (run->has_own_policies)
        judge_own_policies(findings->verdict, comparison);
    else
        judge_conjecture(findings->verdict, comparison);
    if (run->families)
        run_judge_families(run->families, findings->verdict);

    findings_warn_of_traffic(findings->warnings, comparison->policies, comparison->policy_count);
    g_string_printf(
        findings->details,
        "Cost is retries × the last delay; lag is the wait after recovery. * marks the lowest.\n%s",
        findings->warnings->str);
    add_heavy_tail(findings->details, comparison);
    if (findings->warnings->len == 0 && !run->families && comparison->calls.availability == 0)
        g_string_append(findings->details, "This is for a held connection. For requests at random "
                                           "moments, add --availability 99.9%.\n");
}
