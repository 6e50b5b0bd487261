#include "sim/history/rows.h"

#include "sim/history/history.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PREVIEW_BYTES = 8 << 20 };

Span row_cell(const Row *row, size_t column)
{
    if (column >= row->extent)
        return (Span){"", 0};
    const uint32_t start = column > 0 ? row->ends[column - 1] : 0;
    return (Span){row->text + start, row->ends[column] - start};
}

bool rows_check_count(size_t count, Error *error)
{
    return count <= MOST_ROWS ||
           fail_input(error, "the file is over the limit of 10,000,000 rows; export fewer");
}

static bool keep_row(void *context, const Row *row, Error *error)
{
    Preview *preview = context;
    const size_t ends_size = row->extent * sizeof *row->ends;
    const size_t text_size = row->ends[row->extent - 1];
    uint32_t *ends = malloc(ends_size + text_size);
    if (!ends)
        return fail_memory(error);
    Row *copy = &preview->rows[preview->count];
    *copy = *row;
    copy->ends = memcpy(ends, row->ends, ends_size);
    copy->text = memcpy(ends + row->extent, row->text, text_size);
    preview->storage[preview->count++] = ends;
    preview->bytes += ends_size + text_size;
    return preview->count < PREVIEW_ROWS && preview->bytes < MOST_PREVIEW_BYTES;
}

void preview_free(Preview *preview)
{
    while (preview->count > 0)
        free(preview->storage[--preview->count]);
    preview->bytes = 0;
}

bool preview_take(Preview *preview, RowSource source, Error *error)
{
    preview_free(preview);
    preview->source = source;
    return source.each(&source, keep_row, preview, error);
}
