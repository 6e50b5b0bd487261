#include "sim/history/reader.h"

#include "common/sort.h"
#include "sim/history/csv_rows.h"
#include "sim/history/dialect.h"
#include "sim/history/inference.h"
#include "sim/history/json_rows.h"
#include "sim/history/remarks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double resolution_of(const History *history)
{
    if (history->probes.interval > 0)
        return history->probes.interval;
    double resolution = SECONDS_PER_MINUTE;
    for (size_t i = 0; i < history->count && resolution > 0; i++)
        if (fmod(history->durations[i], resolution) != 0)
            resolution = fmod(history->durations[i], 1) == 0 ? 1 : 0;
    return resolution;
}

static bool fail_no_outages(const History *history, const Reading *reading, Error *error)
{
    if (reading->rows > 0 && reading->skipped[SKIP_UP].count == reading->rows)
        return fail_input(error,
                          "no row is an outage: each is marked Up or paused; export a period "
                          "in which the monitor was down");
    if (reading->rows > 0 && reading->skipped[SKIP_FILTERED].count == reading->rows)
        return fail_input(
            error,
            "no outages: all %zu rows are left out by --where; check its values against the file",
            reading->rows);
    g_autoptr(GString) why = g_string_new("");
    remark_on_skipped(why, reading->skipped, history->counts_records);
    if (reading->unreadable.line > 0)
        g_string_append_printf(why, "; cannot read '%s'", reading->unreadable.text);
    error_set(error, ERROR_INPUT, "no outages in %s: %s; correct the rows, or name other columns",
              history->method->str, reading->rows > 0 ? why->str : "no rows");
    return false;
}

/* Takes over the reading's durations. */
static bool take_durations(History *history, Reading *reading, const HistoryOptions *options,
                           Error *error)
{
    if (reading->used == 0)
        return fail_no_outages(history, reading, error);
    history->durations = reading->seconds;
    reading->seconds = NULL;
    history->rows = reading->rows;
    history->probes = reading->probes.summary;
    for (size_t i = 0; i < history->rows; i++)
        if (history->durations[i] > 0)
            history->durations[history->count++] = history->durations[i];
    memcpy(history->skipped, reading->skipped, sizeof history->skipped);
    sort_doubles(history->durations, history->count);
    history->resolution = options->has_resolution ? options->resolution : resolution_of(history);
    return true;
}

static bool find_layout(Layout *layout, Preview *preview, JsonTable *table,
                        const Document *document, const HistoryOptions *options, Error *error)
{
    if (document->is_json)
        return json_preview(preview, table, document, options->records, error) &&
               layout_find(layout, preview, options, error);
    return dialect_preview(preview, document, error) &&
           layout_find(layout, preview, options, error) &&
           csv_rows_check_count(document, preview->rows[layout->first_row].line - 1, error);
}

static bool read_source(History *history, const Source *source, const HistoryOptions *options,
                        Error *error)
{
    Document document;
    JsonTable table = {
        .text = g_string_new(""), .name = g_string_new(""), .origin = g_string_new("")};
    history->method = g_string_new("");
    Preview preview = {0};
    Layout layout = {0};
    Choice choice;
    Reading reading = {0};
    const Input input = {&layout, &choice, options};
    bool ok = encoding_detect(&document, source, error) &&
              find_layout(&layout, &preview, &table, &document, options, error);
    history->counts_records = preview.source.counts_records;
    ok = ok && columns_choose(&choice, &layout, options, error) &&
         infer_reading(&reading, history->method, &input, error) &&
         take_durations(history, &reading, options, error);
    g_string_append(history->method, table.origin->str);
    reading_free(&reading);
    free(layout.columns);
    preview_free(&preview);
    json_table_free(&table);
    if (!ok)
        history_free(history);
    return ok;
}

bool history_parse(History *history, const char *bytes, size_t length,
                   const HistoryOptions *options, Error *error)
{
    *history = (History){0};
    *error = (Error){0};
    const Source source = {.bytes = bytes ? bytes : "", .length = length, .file = -1};
    return source_check_size(length, error) && read_source(history, &source, options, error);
}

const char *history_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool history_read(History *history, const char *path, const HistoryOptions *options, Error *error)
{
    *history = (History){0};
    *error = (Error){0};
    Source source;
    const bool ok =
        source_open(&source, path, error) && read_source(history, &source, options, error);
    source_close(&source);
    if (!ok)
        error_set(error, error->kind, "%.300s: %s", history_name(path), error->message);
    return ok;
}

void history_free(History *history)
{
    free(history->durations);
    g_autoptr(GString) method = history->method;
    *history = (History){0};
}
