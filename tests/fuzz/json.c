/* JSON is refused, or gives a header and rows that fit under it, the same on every pass. */
#include "tests/fuzz/fuzz.h"

#include "sim/history/json_rows.h"

typedef struct {
    const Preview *preview;
    size_t count;
} Pass;

static bool check_row(void *context, const Row *row, Error *error)
{
    (void)error;
    Pass *pass = context;
    const Row *kept = &pass->preview->rows[pass->count];
    REQUIRE(row->extent > 0 && row->extent <= pass->preview->rows[0].width);
    REQUIRE(row->extent == kept->extent && row->line == kept->line);
    REQUIRE(pass->count == 0 || row->line >= kept[-1].line);
    for (size_t c = 0; c < row->extent; c++)
        REQUIRE(span_equal(row_cell(row, c), row_cell(kept, c)));
    return ++pass->count < pass->preview->count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const records[] = {NULL, NULL, "incidents", "."};
    const Source source = {.bytes = (const char *)data, .length = size, .file = -1};
    const Document document = {.source = &source, .is_json = true};
    JsonTable table = {
        .text = g_string_new(""), .name = g_string_new(""), .origin = g_string_new("")};
    Preview preview = {0};
    Error error = {0};
    if (json_preview(&preview, &table, &document, records[size % COUNT_OF(records)], &error)) {
        Pass pass = {&preview, 0};
        REQUIRE(preview.source.each(&preview.source, check_row, &pass, &error));
        REQUIRE(pass.count == preview.count && pass.count > 0);
    } else {
        require_refusal(&error);
    }
    preview_free(&preview);
    json_table_free(&table);
    return 0;
}
