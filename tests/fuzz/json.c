/* JSON is refused, or gives sorted durations, wherever its records are said to be. */
#include "tests/fuzz/fuzz.h"

#include "tests/support/history.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const records[] = {NULL, NULL, "incidents", "."};
    if (size == 0 || (*data != '[' && *data != '{'))
        return -1; /* keeps the corpus to JSON */
    const HistoryOptions options = {.records = records[size % COUNT_OF(records)]};
    History history;
    Error error;
    if (history_parse(&history, (const char *)data, size, &options, &error)) {
        REQUIRE(history.count > 0 && history.count <= history.rows && history.durations[0] > 0);
        for (size_t i = 1; i < history.count; i++)
            REQUIRE(history.durations[i - 1] <= history.durations[i]);
        history_free(&history);
    } else {
        require_refusal(&error);
    }
    return 0;
}
