#include "sim/history/input.h"

#include "common/units.h"

#include <math.h>

/* A giant is among the longest 1% (or the longest three), and this many times the median. */
static const double GIANT_OVER_MEDIAN = 20, DOMINANT_SHARE = 0.25;

void skipped_add(SkippedRows *skipped, size_t line)
{
    if (skipped->count++ < LINES_KEPT)
        skipped->lines[skipped->count - 1] = line;
}

size_t skipped_total(const History *history)
{
    size_t total = 0;
    for (size_t reason = 0; reason < SKIP_REASONS; reason++)
        total += history->skipped[reason].count;
    return total;
}

void remark_on_skipped(GString *out, const History *history)
{
    static const char *const reasons[SKIP_REASONS] = {
        [SKIP_OPEN] = "still open",
        [SKIP_ZERO] = "of zero length",
        [SKIP_BACKWARDS] = "ending before the start",
        [SKIP_UNREADABLE] = "unreadable",
        [SKIP_TOO_WIDE] = "with more cells than the header",
        [SKIP_HALF_ZONED] = "with a time zone at one end only",
        [SKIP_UP] = "marked Up or paused",
        [SKIP_TOTAL] = "with a total or a closing note",
        [SKIP_MAINTENANCE] = "marked as maintenance",
        [SKIP_REPEAT] = "repeating an earlier record",
        [SKIP_NO_START] = "with no start, or one in 1970",
        [SKIP_SILENT] = "during which the monitor fell silent",
        [SKIP_FILTERED] = "left out by --where",
    };
    const char *separator = "";
    for (size_t reason = 0; reason < SKIP_REASONS; reason++) {
        const SkippedRows *rows = &history->skipped[reason];
        if (rows->count == 0)
            continue;
        g_string_append_printf(out, "%s%zu %s (%s%s", separator, rows->count, reasons[reason],
                               history->numbered, rows->count > 1 ? "s" : "");
        for (size_t i = 0; i < rows->count && i < LINES_KEPT; i++)
            g_string_append_printf(out, "%s %zu", i > 0 ? "," : "", rows->lines[i]);
        g_string_append(out, rows->count > LINES_KEPT ? ", ...)" : ")");
        separator = ", ";
    }
}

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
