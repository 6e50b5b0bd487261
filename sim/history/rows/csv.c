#include "sim/history/rows/rows.h"

#include <csv.h>
#include <string.h>

#define UNCLOSED "the quote opened on line %zu is never closed; close it, and double any inside it"

typedef struct {
    struct csv_parser parser;
    RowReader *reader;
    void *context;
    Error *error;
    bool stopped, after_return;
    size_t line, cell_line;
    Row row;
    GString *text;
    char *cells[MOST_COLUMNS];
} Splitter;

static void on_cell(void *bytes, size_t length, void *context)
{
    Splitter *splitter = context;
    Row *row = &splitter->row;
    row->line = row->width == 0 ? splitter->cell_line : row->line;
    splitter->cell_line = splitter->line;
    if (!splitter->stopped &&
        (length > MOST_CELL_BYTES || (length > 0 && row->width == MOST_COLUMNS)))
        splitter->stopped =
            !fail_input(splitter->error,
                        "line %zu is over the limit of 1 MiB a cell, or 4,096 cells", row->line);
    if (!splitter->stopped && row->width < MOST_COLUMNS) {
        cell_append(splitter->text, bytes ? bytes : "", length);
        row->width++;
    }
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Splitter *splitter = context;
    Row *row = &splitter->row;
    row->cells = splitter->cells;
    row_point_at(row, splitter->text->str);
    const bool is_sep = row->line == 1 && g_ascii_strncasecmp(row_cell(row, 0), "sep=", 4) == 0;
    if (!splitter->stopped && row->extent > 0 && !is_sep)
        splitter->stopped = !splitter->reader(splitter->context, row, splitter->error);
    *row = (Row){0};
    g_string_truncate(splitter->text, 0);
    splitter->cell_line = 0; /* the next line that is fed */
}

/* A quote inside a bare cell (a 5" disk) is text. One inside a quoted cell could swallow rows. */
static bool feed(Splitter *splitter, char *bytes, size_t length)
{
    struct csv_parser *parser = &splitter->parser;
    const bool is_whole = splitter->cell_line == 0 && bytes[length - 1] == '\n';
    splitter->cell_line = splitter->cell_line > 0 ? splitter->cell_line : splitter->line;
    if (is_whole && !csv_get_quote(parser)) { /* a line of a log needs no parser */
        on_cell(bytes, length, splitter);
        on_row('\n', splitter);
        return !splitter->stopped;
    }
    for (size_t done = 0; done < length && !splitter->stopped;) {
        done += csv_parse(parser, bytes + done, length - done, on_cell, on_row, splitter);
        if (done == length || splitter->stopped)
            break;
        if (csv_error(parser) != CSV_EPARSE)
            return fail_memory(splitter->error);
        if (parser->quoted)
            return fail_input(splitter->error, UNCLOSED, splitter->cell_line);
        const unsigned char strict = (unsigned char)csv_get_opts(parser);
        csv_set_opts(parser, CSV_REPALL_NL);
        done += csv_parse(parser, bytes + done, 1, on_cell, on_row, splitter);
        csv_set_opts(parser, strict);
    }
    return !splitter->stopped;
}

/* libcsv does not report line numbers, so feed it a line at a time and count them here. */
static bool feed_lines(void *context, char *bytes, size_t length, Error *error)
{
    (void)error;
    Splitter *splitter = context;
    for (size_t start = 0, end = 0; start < length; start = end) {
        end += strcspn(bytes + start, "\r\n");
        end += end < length;
        const char last = bytes[end - 1];
        if (!feed(splitter, bytes + start, end - start))
            return false;
        const bool ends_crlf = last == '\n' && end - start == 1 && splitter->after_return;
        splitter->line += (last == '\n' || last == '\r') && !ends_crlf;
        splitter->after_return = last == '\r';
    }
    return true;
}

static bool each_row(const RowSource *source, RowReader *reader, void *context, Error *error)
{
    Splitter splitter = {
        .reader = reader, .context = context, .error = error, .line = 1, .text = g_string_new("")};
    csv_init(&splitter.parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&splitter.parser, (unsigned char)source->delimiter);
    csv_set_quote(&splitter.parser, (unsigned char)source->quote);
    csv_set_blk_size(&splitter.parser, 1 << 16);
    if (text_each_piece(source->text, feed_lines, &splitter, error) &&
        csv_fini(&splitter.parser, on_cell, on_row, &splitter) != 0)
        error_set(error, ERROR_INPUT, UNCLOSED, splitter.cell_line);
    csv_free(&splitter.parser);
    g_string_free(splitter.text, true);
    return error->kind == ERROR_NONE;
}

RowSource csv_lines(const Text *text)
{
    return (RowSource){each_row, text, .numbered = "line"};
}

/* A point for each row that the delimiter splits, and another if it is as wide as the one above. */
static size_t regularity(const RowSource *source)
{
    g_autoptr(GArray) preview = rows_preview(source, &(Error){0});
    const Row *rows = (const Row *)preview->data;
    size_t score = 0;
    for (size_t i = 0; i < preview->len; i++)
        score += rows[i].width > 1 ? 1U + (i > 0 && rows[i].width == rows[i - 1].width) : 0;
    return score;
}

/* Whether whole lines are durations, such as 1,5 or 1 day, 2:00:00, under a heading of one cell. */
static bool is_one_column(const RowSource *source)
{
    Error error = {0};
    g_autoptr(GArray) lines = rows_preview(source, &error);
    size_t durations = 0;
    size_t others = 0;
    bool heading_has_comma = false;
    for (size_t i = 0; i < lines->len; i++) {
        const char *line = row_cell(&g_array_index(lines, Row, i), 0);
        if (strchr(line, '\t'))
            return false;
        /* 1736845500,1 is a time and a state, not a number with a decimal comma. */
        const bool is_probe = strspn(line, "0123456789") >= 9 && strchr(line, ',');
        if (!is_probe && duration_parse(line, 1, DECIMAL_POINT, &(Duration){0}))
            durations++;
        else if (durations == 0)
            heading_has_comma = strchr(line, ',') != NULL;
        else
            others++;
    }
    return error.kind == ERROR_NONE && durations > others && !heading_has_comma;
}

RowSource csv_split(const Text *text)
{
    RowSource source = {each_row, text, .numbered = "line", .quote = '"'};
    const char *first = text->head + (*text->head == '"');
    if (g_ascii_strncasecmp(first, "sep=", 4) == 0 && !strchr("\"\r\n", first[4]))
        source.delimiter = first[4];
    if (source.delimiter || is_one_column(&source))
        return source;
    RowSource best = source;
    size_t best_score = 0;
    /* A comma comes last, as it loses a tie: the other files have commas in dates and numbers. */
    for (const char *delimiter = "\t;|,"; *delimiter; delimiter++) {
        source.delimiter = *delimiter;
        const size_t score = regularity(&source);
        best = score > best_score ? source : best;
        best_score = MAX(best_score, score);
    }
    return best;
}

typedef struct {
    size_t lines, lines_before;
    bool in_quotes, in_line;
} LineCount;

/* Counts the lines that are not empty. */
// NOLINTNEXTLINE(readability-non-const-parameter)
static bool count_lines(void *context, char *bytes, size_t length, Error *error)
{
    LineCount count = *(LineCount *)context;
    for (size_t i = 0; i < length; i++) {
        const bool was_in_line = count.in_line;
        count.in_quotes ^= bytes[i] == '"';
        count.in_line = count.in_quotes | ((bytes[i] != '\n') & (bytes[i] != '\r'));
        count.lines += was_in_line & !count.in_line;
    }
    *(LineCount *)context = count;
    return rows_check_count(count.lines - MIN(count.lines, count.lines_before), error);
}

bool csv_check_count(const Text *text, size_t lines_before, Error *error)
{
    size_t lines = 0; /* the count is left out if the first lines are too long for it to matter */
    for (const char *at = text->head; *at; at++)
        lines += *at == '\n' || *at == '\r';
    return text->length / sizeof text->head * lines < MOST_ROWS / 2 ||
           text_each_piece(text, count_lines, &(LineCount){.lines_before = lines_before}, error);
}
