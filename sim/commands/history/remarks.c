/* What a reader should know about a history before trusting it. */
#include "sim/commands/history/options.h"

#include "common/units.h"

#include <math.h>

/* A giant is among the longest 1% (or the longest three), and this many times the median. */
static const double GIANT_OVER_MEDIAN = 20, DOMINANT_SHARE = 0.25;

static void remark_on_giants(GString *out, const History *history)
{
    const size_t count = history->count;
    const size_t few = count > 300 ? count / 100 : 3;
    const double threshold = GIANT_OVER_MEDIAN * history->durations[(count - 1) / 2];
    size_t giants = 0;
    double theirs = 0;
    double others = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_giant = count - i <= few && history->durations[i] >= threshold;
        giants += is_giant;
        *(is_giant ? &theirs : &others) += history->durations[i];
    }
    const double share = theirs / (theirs + others);
    if (share >= DOMINANT_SHARE)
        g_string_append_printf(out, "%zu huge outage%s the mean, with %s of all downtime", giants,
                               giants == 1 ? " dominates" : "s dominate", show_share(share).text);
}

GStrv remarks_make(const History *history)
{
    g_autoptr(GString) out = g_string_new("");
    const ProbeSummary *probes = &history->probes;
    /* The share is rounded down, so that a log with an outage never shows 100%. */
    if (probes->interval > 0)
        g_string_append_printf(out,
                               "%zu of %zu probes were up (%.6g%%); they are typically %s apart, "
                               "so shorter outages are mostly missed\n",
                               probes->ups, probes->count,
                               floor(1e5 * (double)probes->ups / (double)probes->count) / 1e3,
                               show_duration(probes->interval).text);
    else if (probes->count > 0)
        g_string_append(out, "the states are read as changes, not as regular probes\n");
    if (skipped_total(history) > 0) {
        g_string_append_printf(out, "skipped %zu of %zu rows: ", skipped_total(history),
                               history->rows);
        remark_on_skipped(out, history);
        g_string_append_c(out, '\n');
    }
    remark_on_giants(out, history);
    return g_strsplit(g_strchomp(out->str), "\n", 0);
}
