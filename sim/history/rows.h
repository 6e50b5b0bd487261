/*
 * Rows of text cells, whatever the file's format. Everything after this step (the header, the
 * columns, the durations) sees only a RowSource and its Preview, so a new format is a new
 * RowSource.
 */
#ifndef SIM_HISTORY_ROWS_H
#define SIM_HISTORY_ROWS_H

#include "sim/history/encoding.h"

enum { MOST_COLUMNS = 4096, CELL_BYTES_KEPT = 512, PREVIEW_ROWS = 1000 };

#define NO_COLUMN SIZE_MAX

/* Stands for the delimiter of a file with one column. UTF-8 never has this byte. */
#define NO_DELIMITER '\xff'

typedef struct {
    size_t line;   /* where it starts, from 1 */
    size_t width;  /* empty cells included */
    size_t extent; /* up to the last cell that holds something */
    const char *text;
    const uint32_t *ends; /* of each cell in `text` */
} Row;

/* Trimmed, and empty past the row's end. */
Span row_cell(const Row *row, size_t column);

/* Returns false to stop, with or without an error. The row lasts until it returns. */
typedef bool RowReader(void *context, const Row *row, Error *error);

typedef struct RowSource {
    /* Passes on every row that holds something, from the top each time. False only on an error. */
    bool (*each)(const struct RowSource *source, RowReader *reader, void *context, Error *error);
    const Document *document;
    char delimiter;

    /* Only JSON has these. */
    const struct JsonTable *table;
    bool has_header;     /* the first row is known to be it, and all others to be data */
    bool counts_records; /* a row's `line` is the number of its record, as one line may hold all */
    const bool *decoys;  /* for each column, whether to pass it over whatever its name */
} RowSource;

/* A copy of a source's first rows, from which the header and the columns are inferred. */
typedef struct {
    RowSource source;
    size_t count, bytes;
    Row rows[PREVIEW_ROWS];
    void *storage[PREVIEW_ROWS];
} Preview;

/* Replaces what `preview` held; start from {0}. Free it whatever the result. */
bool preview_take(Preview *preview, RowSource source, Error *error);
void preview_free(Preview *preview);

/* Fails past MOST_ROWS. */
bool rows_check_count(size_t count, Error *error);

#endif
