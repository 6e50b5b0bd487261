/* Splits a document into rows of cells with libcsv, in memory that does not grow with the file. */
#ifndef SIM_HISTORY_ROWS_H
#define SIM_HISTORY_ROWS_H

#include "sim/history/encoding.h"

enum { MOST_COLUMNS = 4096, CELL_BYTES_KEPT = 512 };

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

/* Passes on every row that holds something. Returns false only after an error. */
bool rows_each(const Document *document, char delimiter, RowReader *reader, void *context,
               Error *error);

/* Fails past MOST_ROWS. */
bool rows_check_count(size_t count, Error *error);

/* Refuses too many rows after the first `lines_before`, far sooner than parsing would. */
bool rows_check_quickly(const Document *document, size_t lines_before, Error *error);

#endif
