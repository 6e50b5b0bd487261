#include "sim/commands/scenario_set.h"

#include "common/report/quote.h"
#include "common/units.h"

#include <math.h>
#include <string.h>

size_t scenarios_count(Scenarios set)
{
    return (size_t)__builtin_popcountll(set);
}

Scenarios scenarios_won(const Comparison *comparison, Metric metric, size_t policy)
{
    Scenarios wins = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++)
        wins |= (Scenarios)comparison_is_lowest(comparison, s, metric, policy) << s;
    return wins;
}

size_t scenarios_leader(const Comparison *comparison, Metric metric)
{
    size_t leader = 0;
    for (size_t p = 1; p < comparison->policy_count; p++)
        if (scenarios_count(scenarios_won(comparison, metric, p)) >
            scenarios_count(scenarios_won(comparison, metric, leader)))
            leader = p;
    return leader;
}

void scenarios_add_policy(GString *out, const Comparison *comparison, size_t policy)
{
    g_string_append(out, "“");
    quote_plain(out, comparison->policies[policy].label);
    g_string_append(out, "”");
}

Scenarios scenarios_beaten(const Comparison *comparison, Metric metric, size_t a, size_t b)
{
    Scenarios wins = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++)
        wins |= (Scenarios)comparison_beats(comparison, s, metric, a, b) << s;
    return wins;
}

void scenarios_add_where(GString *out, const Comparison *comparison, Scenarios set)
{
    const size_t count = scenarios_count(set);
    if (comparison->scenario_count == 1)
        return;
    if (count == comparison->scenario_count) {
        g_string_append_printf(
            out, count == 2 ? " on both kinds of outage" : " on all %zu kinds of outage", count);
    } else if (count == 1) {
        g_string_append(out, " on ");
        quote_plain(out, comparison->scenarios[__builtin_ctzll(set)].label);
    } else {
        g_string_append_printf(out, " on %zu of %zu kinds of outage", count,
                               comparison->scenario_count);
    }
}

/* Two digits, unless they would make it look like 1. */
static Label show_ratio(double ratio)
{
    if (!(ratio > 0 && ratio < 100) || fabs(ratio - 1) < 0.1)
        return show_number(ratio);
    const double unit = pow(10, floor(log10(ratio)) - 1);
    return show_number(round(ratio / unit) * unit);
}

void scenarios_add_ratios(GString *out, const Comparison *comparison, Scenarios set, Metric metric,
                          size_t a, size_t b)
{
    double low = NAN;
    double high = NAN;
    for (size_t s = 0; s < comparison->scenario_count; s++) {
        const double ratio = evaluation_mean(comparison_score(comparison, s, a), metric) /
                             evaluation_mean(comparison_score(comparison, s, b), metric);
        low = set >> s & 1 ? fmin(low, ratio) : low;
        high = set >> s & 1 ? fmax(high, ratio) : high;
    }
    if (strcmp(show_ratio(low).text, show_ratio(high).text) != 0)
        g_string_append_printf(out, "%s to ", show_ratio(low).text);
    g_string_append_printf(out, "%s times", show_ratio(high).text);
}
