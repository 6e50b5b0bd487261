/*
 * Rows of text cells, whatever the file's format. Everything after this step sees only a RowSource.
 * CSV is split anew on each pass. JSON and lines are converted once, and their rows are stored.
 */
#ifndef SIM_HISTORY_ROWS_ROWS_H
#define SIM_HISTORY_ROWS_ROWS_H

#include "sim/history/cells/cursor.h"
#include "sim/history/rows/text.h"

enum { MOST_ROWS = 10000000, MOST_COLUMNS = 4096, MOST_CELL_BYTES = 1 << 20, PREVIEW_ROWS = 1000 };

#define NO_COLUMN SIZE_MAX

typedef struct {
    size_t line;   /* where it starts, from 1 */
    size_t width;  /* empty cells included */
    size_t extent; /* up to the last cell that holds something */
    char **cells;
} Row;

/* Empty past the row's end. */
static inline const char *row_cell(const Row *row, size_t column)
{
    return column < row->extent ? row->cells[column] : "";
}

/* Returns false to stop, with or without an error. The row lasts until it returns. */
typedef bool RowReader(void *context, const Row *row, Error *error);

/* Start from {0}. */
typedef struct RowSource {
    /* Passes on every row that holds something, from the top each time. False only on an error. */
    bool (*each)(const struct RowSource *source, RowReader *reader, void *context, Error *error);
    const Text *text;
    char delimiter, quote; /* 0 for none */

    GString *cells;            /* the stored ones, end to end */
    GArray *stored;            /* each row's line and width */
    GPtrArray *names;          /* of the columns; NULL if a header may be among the rows */
    bool decoys[MOST_COLUMNS]; /* whether to pass a column over, whatever its name */
    bool counts_records;       /* a row's `line` is the number of its JSON record */
    char origin[200];          /* for people: " under 'incidents'", or nothing */
    bool lists_changes;        /* a log that is written only when a state changes */
    const char *also_up;       /* a state that is good in this format, or NULL */
    size_t overdue;            /* the column that marks a probe logged an interval late, or 0 */
} RowSource;

/* Makes it a source of stored rows, as yet with no names. */
void rows_begin_storing(RowSource *source);

/* Ends a row, whose `width` cells have been appended to `source->cells`. */
bool rows_store(RowSource *source, size_t line, size_t width, Error *error);
void rows_free(RowSource *source);

/* Points `row->cells` at `row->width` cells that lie end to end. Returns where they end. */
char *row_point_at(Row *row, char *cells);

/* Fails past MOST_ROWS. */
bool rows_check_count(size_t count, Error *error);

/* A copy of the first rows, as an array of Row. On an error, it has those that came before. */
GArray *rows_preview(const RowSource *source, Error *error);

#endif
