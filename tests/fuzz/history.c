/* A history is refused, or gives sorted durations and accounts for every row. */
#include "tests/fuzz/fuzz.h"

#include "tests/support/history.h"

#include <math.h>

static void check_history(const History *history)
{
    REQUIRE(history->count > 0 && history->durations[0] > 0);
    REQUIRE(isfinite(history->durations[history->count - 1]));
    for (size_t i = 1; i < history->count; i++)
        REQUIRE(history->durations[i - 1] <= history->durations[i]);

    size_t skipped = 0;
    for (size_t reason = 0; reason < SKIP_REASONS; reason++)
        skipped += history->skipped[reason].count;
    const ProbeSummary *probes = &history->probes;
    if (probes->count == 0) {
        REQUIRE(history->count + skipped == history->rows);
    } else {
        /* Each outage takes a failed probe, and a good one if it ends. */
        const size_t open = history->skipped[SKIP_OPEN].count + history->skipped[SKIP_SILENT].count;
        REQUIRE(probes->count + skipped - open == history->rows);
        REQUIRE(history->count <= probes->ups);
        REQUIRE(history->count + open <= probes->count - probes->ups);
    }
    REQUIRE(isfinite(history->resolution) && history->resolution >= 0);
    REQUIRE(history->method->len > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const HistoryOptions settings[] = {
        {0},
        {.unit = 60, .date_order = MONTH_FIRST, .decimal = DECIMAL_COMMA},
        {.duration_column = "2", .unit = 1, .filters = {"1!=a"}, .filter_count = 1},
        {.start_column = "1", .end_column = "2", .date_order = DAY_FIRST},
        {.time_column = "1", .target_column = "2+3", .ups = {"1", "ok"}, .up_count = 2},
        {.status_column = "2", .target_column = "none"},
        {.duration_column = "1+2", .unit = 60},
        {.time_zone = "America/New_York", .encoding = "windows-1252"},
        {.pattern = "(?<time>[^,]*),(?<state>\\w+)(?:,(?<target>.*))?"},
    };
    const HistoryOptions *options = &settings[size % COUNT_OF(settings)];
    History history;
    Error error = {0};
    if (history_parse(&history, (const char *)data, size, options, &error)) {
        check_history(&history);
        history_free(&history);
    } else {
        require_refusal(&error);
    }
    return 0;
}
