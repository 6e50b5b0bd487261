/*
 * Rows of text cells, whatever the file's format. Everything after this step sees only a RowSource.
 * CSV is split anew on each pass. JSON and lines are converted once, and their rows are stored.
 */
#ifndef SIM_HISTORY_ROWS_ROWS_H
#define SIM_HISTORY_ROWS_ROWS_H

#include "common/error.h"
#include "sim/history/cells/cells.h"

#include <stdio.h>

enum { MOST_ROWS = 10000000, MOST_COLUMNS = 4096, MOST_CELL_BYTES = 1 << 20, PREVIEW_ROWS = 1000 };

enum { PING_OVERDUE = 2 }; /* the column that marks a packet as logged an interval late */

#define NO_COLUMN SIZE_MAX

/* A file's text, which can be read more than once. A regular file in UTF-8 stays on the disk. */
typedef struct {
    FILE *file;
    long start; /* past any byte-order mark */
    size_t length;
    GString *memory; /* what `file` reads, if the text came from a pipe or was converted */
    char head[4096]; /* the first bytes, with a terminator */
} Text;

/*
 * Takes over `file`, which is NULL if it failed to open. A byte-order mark names the encoding, or
 * else `encoding` does, or it is UTF-8. Refuses workbooks, archives and other binary data, and more
 * than `most_mib` MiB. Close the text whatever the result.
 */
bool text_open(Text *text, FILE *file, const char *encoding, size_t most_mib, Error *error);
void text_close(Text *text);

/* Reads on to the end, or to just past `most` bytes. */
GString *text_read_rest(FILE *file, size_t most);

/* A terminator follows the bytes. Returns false to stop, with or without an error. */
typedef bool PieceReader(void *context, char *bytes, size_t length, Error *error);

/* From the top. The bytes may be invalid. False if it was stopped, or failed. */
bool text_each_piece(const Text *text, PieceReader *reader, void *context, Error *error);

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
    const char *numbered;      /* what a row's `line` counts: "line", or in JSON "record" */
    char origin[200];          /* for people: " under 'incidents'", or nothing */
    bool is_nagios, is_ping;
} RowSource;

/* A source of stored rows, as yet with none. */
RowSource rows_stored(void);

/* Ends a row, whose `width` cells have been appended to `source->cells`. */
bool rows_store(RowSource *source, size_t line, size_t width, Error *error);
void rows_free(RowSource *source);

/* Points `row->cells` at `row->width` cells that lie end to end. Returns where they end. */
char *row_point_at(Row *row, char *cells);

/* Fails past MOST_ROWS. */
bool rows_check_count(size_t count, Error *error);

/* A copy of the first rows, as an array of Row. On an error, it has those that came before. */
GArray *rows_preview(const RowSource *source, Error *error);

/* Split at the comma, semicolon, tab or bar that suits the text, or as its "sep=" line says. */
RowSource csv_split(const Text *text);

/* Each whole line as one cell. */
RowSource csv_lines(const Text *text);

/* Refuses too many rows after the first `lines_before`, far sooner than parsing would. */
bool csv_check_count(const Text *text, size_t lines_before, Error *error);

/*
 * The named groups of `pattern` become columns. If it is NULL, a built-in format is tried, and
 * `source` stays as it was if none suits the text.
 */
bool lines_rows(RowSource *source, const Text *text, const char *pattern, Error *error);

/* Whether it begins as JSON does, and not as a log's [2025-01-14] or [1736845500.5] up. */
bool json_text_suits(const Text *text);

/* A row for each record, and a column for each field. `records` says where they are, or is NULL. */
bool json_rows(RowSource *source, const Text *text, const char *records, Error *error);

#endif
