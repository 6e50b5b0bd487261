#include "common/report/omissions.h"

#include "common/units.h"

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
        return "Nothing to draw: no finite value is known here.";
    if (fates == 1U << INFINITE)
        return "Nothing to draw: the values are infinite.";
    if (fates == 1U << ZERO)
        return "Nothing to draw: the values are zero, which a logarithmic axis cannot show.";
    return "Nothing to draw: every value lies off the axes.";
}

static void name_panels(GString *out, const Chart *chart, const size_t *panels, size_t count)
{
    bool can_name = count <= MOST_NAMED;
    for (size_t i = 0; i < count; i++)
        can_name &= *chart->panels[panels[i]].title.text != '\0';
    if (!can_name)
        g_string_append_printf(out, " in %zu of the panels", count);
    for (size_t i = 0; can_name && i < count; i++) {
        g_string_append(out, list_separator(i, count, " and "));
        g_string_append_printf(out, "%s\"%s\"", i == 0 ? " in " : "",
                               chart->panels[panels[i]].title.text);
    }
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
    unsigned fates[MOST_PANELS];
    for (size_t p = 0; p < chart->panel_count; p++)
        fates[p] = fates_in(chart, p);
    for (size_t fate = 0; fate < FATE_COUNT; fate++) {
        size_t panels[MOST_PANELS];
        size_t count = 0;
        for (size_t p = 0; p < chart->panel_count; p++)
            if ((fates[p] & 1U << SHOWN) && (fates[p] & 1U << fate))
                panels[count++] = p;
        if (count == 0 || !remarks[fate])
            continue;
        g_string_append_printf(caption, "%s%s", caption->len > 0 ? " " : "", remarks[fate]);
        if (count < chart->panel_count)
            name_panels(caption, chart, panels, count);
        g_string_append(caption, ".");
    }
}
