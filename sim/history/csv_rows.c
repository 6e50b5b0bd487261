/* Splits a document into rows with libcsv, in memory that does not grow with the file. */
#include "sim/history/csv_rows.h"

#include "sim/history/history.h"

#include <csv.h>
#include <string.h>

typedef struct {
    struct csv_parser parser;
    RowReader *reader;
    void *context;
    Error *error;
    bool stopped, after_return;
    size_t line, cell_line;
    Row row;
    GString *text;
    uint32_t ends[MOST_COLUMNS];
} Splitter;

static void refuse_long_cell(Splitter *splitter)
{
    splitter->stopped = true;
    error_set(splitter->error, ERROR_INPUT,
              "the cell on line %zu is over the limit of 1 MiB; shorten it, or close its quote",
              splitter->cell_line);
}

static void on_cell(void *bytes, size_t length, void *context)
{
    Splitter *splitter = context;
    Row *row = &splitter->row;
    if (!splitter->stopped && length > MOST_CELL_BYTES)
        refuse_long_cell(splitter);
    if (splitter->stopped)
        return;
    if (row->width == 0)
        row->line = splitter->cell_line;
    splitter->cell_line = splitter->line;
    const Span cell = span_bare((Span){bytes ? bytes : "", length});
    if (row->width < MOST_COLUMNS) {
        g_string_append_len(splitter->text, cell.start,
                            (gssize)MIN(cell.length, CELL_BYTES_KEPT));
        splitter->ends[row->width++] = (uint32_t)splitter->text->len;
        if (cell.length > 0)
            row->extent = row->width;
    } else if (cell.length > 0) {
        splitter->stopped = true;
        error_set(splitter->error, ERROR_INPUT,
                  "line %zu is over the limit of %d columns; give each outage a row of its own",
                  row->line, MOST_COLUMNS);
    }
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Splitter *splitter = context;
    Row *row = &splitter->row;
    row->text = splitter->text->str;
    row->ends = splitter->ends;
    const Span first = row_cell(row, 0);
    const bool is_declaration =
        row->line == 1 && first.length >= 4 && span_equal((Span){first.start, 4}, span_of("sep="));
    if (!splitter->stopped && row->extent > 0 && !is_declaration)
        splitter->stopped = !splitter->reader(splitter->context, row, splitter->error);
    *row = (Row){0};
    g_string_truncate(splitter->text, 0);
    splitter->cell_line = 0; /* the next line that is fed */
}

/* A quote inside a bare cell (a 5" disk) is text. One inside a quoted cell could swallow rows. */
static bool feed(Splitter *splitter, const char *bytes, size_t length)
{
    struct csv_parser *parser = &splitter->parser;
    if (splitter->cell_line == 0)
        splitter->cell_line = splitter->line;
    for (size_t done = 0; done < length && !splitter->stopped;) {
        done += csv_parse(parser, bytes + done, length - done, on_cell, on_row, splitter);
        if (done == length || splitter->stopped)
            break;
        if (csv_error(parser) != CSV_EPARSE)
            return fail_memory(splitter->error);
        if (parser->quoted)
            return fail_input(splitter->error,
                              "the quote opened on line %zu is never closed at the end of a cell; "
                              "close it, and double any quote inside it",
                              splitter->cell_line);
        const unsigned char strict = (unsigned char)csv_get_opts(parser);
        csv_set_opts(parser, CSV_REPALL_NL);
        done += csv_parse(parser, bytes + done, 1, on_cell, on_row, splitter);
        csv_set_opts(parser, strict);
    }
    if (!splitter->stopped && parser->entry_pos > MOST_CELL_BYTES + 1) /* and a closing quote */
        refuse_long_cell(splitter);
    return !splitter->stopped;
}

/* libcsv does not report line numbers, so feed it a line at a time and count them here. */
static bool feed_lines(void *context, Span piece, Error *error)
{
    (void)error;
    Splitter *splitter = context;
    for (size_t start = 0, end = 0; start < piece.length; start = end) {
        char last = '\0';
        while (end < piece.length && last != '\n' && last != '\r')
            last = piece.start[end++];
        if (!feed(splitter, piece.start + start, end - start))
            return false;
        const bool ends_crlf = last == '\n' && end - start == 1 && splitter->after_return;
        splitter->line += (last == '\n' || last == '\r') && !ends_crlf;
        splitter->after_return = last == '\r';
    }
    return true;
}

bool csv_rows_each(const RowSource *source, RowReader *reader, void *context, Error *error)
{
    Splitter splitter = {
        .reader = reader, .context = context, .error = error, .line = 1, .text = g_string_new("")};
    csv_init(&splitter.parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&splitter.parser, (unsigned char)source->delimiter);
    csv_set_blk_size(&splitter.parser, 1 << 16);
    if (encoding_each_piece(source->document, feed_lines, &splitter, error) &&
        csv_fini(&splitter.parser, on_cell, on_row, &splitter) != 0)
        error_set(error, ERROR_INPUT,
                  "the quote opened on line %zu is never closed; close it, or remove it",
                  splitter.cell_line);
    csv_free(&splitter.parser);
    g_string_free(splitter.text, true);
    return error->kind == ERROR_NONE;
}

typedef struct {
    size_t lines, lines_before;
    bool in_quotes;
    char last; /* of the previous piece */
} LineCount;

/* Counts the ends of lines that are not empty. bytes[0] is only context for bytes[1]. */
static size_t count_line_ends(const char *bytes, size_t length)
{
    unsigned count = 0;
#pragma omp simd reduction(+ : count)
    for (size_t i = 1; i < length; i++)
        count += (unsigned)(((bytes[i] == '\n') | (bytes[i] == '\r')) & (bytes[i - 1] != '\n') &
                            (bytes[i - 1] != '\r'));
    return count;
}

static bool count_piece(void *context, Span piece, Error *error)
{
    LineCount *count = context;
    if (piece.length == 0)
        return true;
    if (!count->in_quotes)
        count->lines += count_line_ends((const char[]){count->last, *piece.start}, 2);
    count->last = piece.start[piece.length - 1];
    for (const char *at = piece.start, *end = at + piece.length; at < end;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        const char *from = at > piece.start ? at - 1 : at;
        if (!count->in_quotes)
            count->lines += count_line_ends(from, (size_t)((quote ? quote : end) - from));
        count->in_quotes ^= quote != NULL;
        at = quote ? quote + 1 : end;
    }
    return count->lines <= count->lines_before ||
           rows_check_count(count->lines - count->lines_before, error);
}

bool csv_rows_check_count(const Document *document, size_t lines_before, Error *error)
{
    return document->source->length / 2 < MOST_ROWS ||
           encoding_each_piece(document, count_piece, &(LineCount){0, lines_before, false, '\n'},
                               error);
}
