#include "sim/history/rows/rows.h"

#include <string.h>

enum { MOST_STORED_BYTES = 1 << 30 };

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

RowSource rows_stored(void)
{
    return (RowSource){each_stored, .cells = g_string_new(""), .numbered = "line",
                       .stored = g_array_new(false, false, sizeof(StoredRow))};
}

bool rows_store(RowSource *source, size_t line, size_t width, Error *error)
{
    g_assert(width <= MOST_COLUMNS);
    g_array_append_vals(source->stored, &(StoredRow){(uint32_t)line, (uint32_t)width}, 1);
    return rows_check_count(source->stored->len, error) &&
           (source->cells->len <= MOST_STORED_BYTES ||
            fail_input(error, "as a table, it is over the limit of 1 GiB"));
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
    return count <= MOST_ROWS || fail_input(error, "it is over the limit of 10,000,000 rows");
}

static bool keep_row(void *context, const Row *row, Error *error)
{
    (void)error;
    GArray *preview = context;
    Row copy = *row;
    copy.cells = g_new0(char *, row->extent + 1);
    for (size_t c = 0; c < row->extent; c++)
        copy.cells[c] = g_strdup(row->cells[c]);
    return g_array_append_val(preview, copy)->len < PREVIEW_ROWS;
}

static void free_row(void *row)
{
    g_strfreev(((Row *)row)->cells);
}

GArray *rows_preview(const RowSource *source, Error *error)
{
    GArray *preview = g_array_new(false, false, sizeof(Row));
    g_array_set_clear_func(preview, free_row);
    source->each(source, keep_row, preview, error);
    return preview;
}
