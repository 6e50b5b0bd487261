#include "sim/commands/labels.h"

#include "common/report/plot.h"
#include "common/report/quote.h"
#include "sim/history/history.h"
#include "sim/model/distribution.h"

#include <stdio.h>

enum { FAMILY_COLOURS = 4, WIDEST_NAME = 80 };

void label_add(GString *out, const char *name)
{
    quote_plain(out, label_fit(name, WIDEST_NAME).text);
}

Caption label_of_recovery(const Recovery *recovery)
{
    const Distribution *kind = recovery->kind;
    const double *values = recovery->parameters;
    const Label first = show_setting(values[0], FEW_DIGITS);
    const Label second = show_setting(values[1], FEW_DIGITS);
    Caption caption;
    char *label = caption.text;
    const size_t size = sizeof caption.text;
    if (recovery->source)
        snprintf(label, size, "%s", recovery->source);
    else if (kind == &UNIFORM && values[0] == 0)
        snprintf(label, size, "outages up to %s", second.text);
    else if (kind == &UNIFORM || kind == &LOGUNIFORM)
        snprintf(label, size, "outages of %s to %s%s", first.text, second.text,
                 kind == &UNIFORM ? "" : " (log-uniform)");
    else if (kind == &EXPONENTIAL)
        snprintf(label, size, "outages averaging %s", first.text);
    else if (kind == &LOGNORMAL)
        snprintf(label, size, "outages around %s (sigma %.3g)", first.text, values[1]);
    else if (kind == &PARETO)
        snprintf(label, size, "outages from %s (Pareto %.3g)", second.text, values[0]);
    else if (kind == &CONSTANT)
        snprintf(label, size, "outages of %s", first.text);
    else
        snprintf(label, size, "%s outages (shape %.3g, scale %s)",
                 kind == &WEIBULL ? "Weibull" : kind->name, values[0], second.text);
    return caption;
}

Caption label_of_file(const char *path)
{
    g_autofree char *name = g_path_get_basename(history_name(path));
    return label_fit(name, sizeof(Caption));
}

const char *label_of_family(fibretry_family family)
{
    return family == FIBRETRY_FIBONACCI ? "Fibonacci" : fibretry_family_name(family);
}

const char *colour_of_family(fibretry_family family)
{
    static const size_t colours[] = {[FIBRETRY_FIBONACCI] = 0,
                                     [FIBRETRY_FIXED] = 1,
                                     [FIBRETRY_EXPONENTIAL] = 2,
                                     [FIBRETRY_LINEAR] = 3,
                                     [FIBRETRY_LIST] = PLOT_BLACK};
    return plot_colour(colours[family]);
}

static bool has_family_colour(const Policy *policies, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (policies[i].rule.family == policies[index].rule.family)
            return false;
    return policies[index].rule.family != FIBRETRY_LIST;
}

const char *colour_of_policy(const Policy *policies, size_t index)
{
    if (has_family_colour(policies, index))
        return colour_of_family(policies[index].rule.family);
    size_t others = 0;
    for (size_t i = 0; i < index; i++)
        others += !has_family_colour(policies, i);
    return plot_colour(FAMILY_COLOURS + others % (PLOT_COLOURS - FAMILY_COLOURS));
}
