/* The rows that were skipped, by reason. */
#include "sim/history/input.h"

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
