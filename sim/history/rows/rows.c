#include "sim/history/rows/rows.h"

#include <string.h>

enum { MOST_PREVIEW_BYTES = 8 << 20 };

typedef struct {
    uint32_t line, width;
} StoredRow;

char *row_point_at(Row *row, char *cells)
{
    row->extent = 0;
    for (size_t c = 0; c < row->width; c++) {
        row->cells[c] = cells;
        row->extent = *cells ? c + 1 : row->extent;
        cells += strlen(cells) + 1;
    }
    return cells;
}

static bool each_stored(const RowSource *source, RowReader *reader, void *context, Error *error)
{
    char *cells[MOST_COLUMNS];
    char *next = source->cells->str;
    for (size_t i = 0; i < source->stored->len; i++) {
        const StoredRow stored = g_array_index(source->stored, StoredRow, i);
        Row row = {.line = stored.line, .width = stored.width, .cells = cells};
        next = row_point_at(&row, next);
        if (row.extent > 0 && !reader(context, &row, error))
            break;
    }
    return error->kind == ERROR_NONE;
}

void rows_begin_storing(RowSource *source)
{
    source->each = each_stored;
    source->cells = g_string_new("");
    source->stored = g_array_new(false, false, sizeof(StoredRow));
}

bool rows_store(RowSource *source, size_t line, size_t width, Error *error)
{
    g_assert(width <= MOST_COLUMNS);
    const StoredRow row = {(uint32_t)line, (uint32_t)width};
    g_array_append_val(source->stored, row);
    return rows_check_count(source->stored->len, error);
}

void rows_free(RowSource *source)
{
    if (source->cells)
        g_string_free(source->cells, true);
    g_clear_pointer(&source->stored, g_array_unref);
    g_clear_pointer(&source->names, g_ptr_array_unref);
}

bool rows_check_count(size_t count, Error *error)
{
    return count <= MOST_ROWS ||
           fail_input(error, "the file is over the limit of 10,000,000 rows; export fewer");
}

typedef struct {
    GArray *rows;
    size_t bytes;
} Preview;

static bool keep_row(void *context, const Row *row, Error *error)
{
    (void)error;
    Preview *preview = context;
    Row copy = *row;
    copy.cells = g_new0(char *, row->extent + 1);
    for (size_t c = 0; c < row->extent; c++) {
        copy.cells[c] = g_strdup(row->cells[c]);
        preview->bytes += sizeof(char *) + strlen(row->cells[c]);
    }
    g_array_append_val(preview->rows, copy);
    return preview->rows->len < PREVIEW_ROWS && preview->bytes < MOST_PREVIEW_BYTES;
}

static void free_row(void *row)
{
    g_strfreev(((Row *)row)->cells);
}

GArray *rows_preview(const RowSource *source, Error *error)
{
    Preview preview = {g_array_new(false, false, sizeof(Row)), 0};
    g_array_set_clear_func(preview.rows, free_row);
    source->each(source, keep_row, &preview, error);
    return preview.rows;
}
