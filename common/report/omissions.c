#include "common/report/omissions.h"

#include <math.h>

/* What becomes of a point. An unknown one is a gap in a line, which needs no remark. */
typedef enum { SHOWN, INFINITE, ZERO, ABOVE, BELOW, BESIDE, UNKNOWN, FATE_COUNT } Fate;

enum { MOST_NAMED = 3 };

static const double ROUNDING = 1e-6; /* of an axis's end: a point this near to it is on it */

bool scale_can_show(double value, Scale scale)
{
    return isfinite(value) && (value > 0 || scale < SCALE_LOG);
}

static Fate fate_on(ChartAxis axis, double value)
{
    if (isnan(value))
        return UNKNOWN;
    if (!scale_can_show(value, axis.scale))
        return isinf(value) ? INFINITE : ZERO;
    if (axis.scale == SCALE_SHARE)
        axis = (ChartAxis){.low = 0, .high = 1};
    if (axis.low < axis.high && value > axis.high + ROUNDING * fabs(axis.high))
        return ABOVE;
    return axis.low < axis.high && value < axis.low - ROUNDING * fabs(axis.low) ? BELOW : SHOWN;
}

/* A bit for each fate that a point of the panel meets. */
static unsigned fates_in(const Chart *chart, size_t panel)
{
    unsigned fates = 0;
    for (size_t i = 0; i < chart->points->len; i++) {
        const ChartPoint *point = &g_array_index(chart->points, ChartPoint, i);
        if (point->panel != panel || point->series >= chart->series_count)
            continue;
        const Fate x = fate_on(chart->panels[panel].x, point->x);
        const Fate y = fate_on(chart->panels[panel].y, point->y);
        if (x == SHOWN || y == UNKNOWN)
            fates |= 1U << y;
        else
            fates |= 1U << (x == ABOVE || x == BELOW ? BESIDE : x);
    }
    return fates;
}

const char *omissions_why_empty(const Chart *chart, size_t panel)
{
    const unsigned fates = fates_in(chart, panel) & ~(1U << UNKNOWN);
    if (fates & 1U << SHOWN)
        return NULL;
    if (fates == 0)
        return "no value is known.";
    if (fates == 1U << INFINITE)
        return "the values are infinite.";
    return fates == 1U << ZERO ? "the values are zero." : "the values lie off the axes.";
}

void omissions_describe(GString *caption, const Chart *chart)
{
    static const char *const remarks[FATE_COUNT] = {
        [INFINITE] = "Infinite values are left out",
        [ZERO] = "Zeros, which a logarithmic axis cannot show, are left out",
        [ABOVE] = "Some values lie above the top of the axis",
        [BELOW] = "Some values lie below the foot of the axis",
        [BESIDE] = "Some values lie beyond the ends of the horizontal axis",
    };
    for (size_t fate = INFINITE; fate < UNKNOWN; fate++) {
        g_autoptr(GString) titles = g_string_new("");
        size_t count = 0;
        bool have_titles = true;
        for (size_t panel = 0; panel < chart->panel_count; panel++) {
            const unsigned fates = fates_in(chart, panel);
            if (!(fates & 1U << SHOWN) || !(fates & 1U << fate))
                continue;
            const char *title = chart->panels[panel].title.text;
            have_titles &= *title != '\0';
            g_string_append_printf(titles, "%s\"%s\"", count++ > 0 ? ", " : " in ", title);
        }
        const bool names_them = have_titles && count <= MOST_NAMED && count < chart->panel_count;
        if (count > 0)
            g_string_append_printf(caption, " %s%s.", remarks[fate], names_them ? titles->str : "");
    }
}
