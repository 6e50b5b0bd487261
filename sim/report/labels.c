#include "sim/report/labels.h"

#include "common/quote.h"
#include "common/report/plot.h"

enum { FAMILY_COLOURS = 4, WIDEST_NAME = 60 };

void label_add(Text *out, const char *name)
{
    quote_plain(out, label_fit(name, WIDEST_NAME).text);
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
