#include "sim/report/scenario_set.h"

#include "common/units.h"
#include "sim/report/labels.h"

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
        wins |= (Scenarios)(comparison_winner(comparison, s, metric) == policy) << s;
    return wins;
}

Scenarios scenarios_beaten(const Comparison *comparison, Metric metric, size_t a, size_t b)
{
    Scenarios wins = 0;
    for (size_t s = 0; s < comparison->scenario_count; s++)
        wins |= (Scenarios)comparison_beats(comparison, s, metric, a, b) << s;
    return wins;
}

void scenarios_add_where(Text *out, const Comparison *comparison, Scenarios set, size_t most_names)
{
    const size_t count = scenarios_count(set);
    if (comparison->scenario_count == 1)
        return;
    if (count == comparison->scenario_count) {
        text_format(out, count == 2 ? " in both scenarios" : " in all %zu scenarios", count);
    } else if (count == 0) {
        text_add(out, " in no scenario");
    } else if (count > most_names) {
        text_format(out, " in %zu of %zu scenarios", count, comparison->scenario_count);
    } else {
        text_add(out, " on ");
        for (size_t s = 0, named = 0; s < comparison->scenario_count; s++) {
            if (set >> s & 1) {
                text_add_separator(out, named++, count, " and ");
                label_add(out, comparison->scenarios[s].name);
            }
        }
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

void scenarios_add_ratios(Text *out, const Comparison *comparison, Scenarios set, Metric metric,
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
        text_format(out, "%s to ", show_ratio(low).text);
    text_format(out, "%s times", show_ratio(high).text);
}
