#include "sim/history/dialect.h"

#include "sim/history/csv_rows.h"
#include "sim/history/duration.h"
#include "sim/history/log_rows.h"

#include <string.h>

static RowSource split_at(const Document *document, char delimiter)
{
    return (RowSource){.each = csv_rows_each, .document = document, .delimiter = delimiter};
}

/* Stores the delimiter if the first line declares one, as Excel's "sep=;" does. */
static bool read_declaration(void *delimiter, Span piece, Error *error)
{
    (void)error;
    Cursor cursor = cursor_of(piece);
    cursor_take(&cursor, '"');
    const Word word = cursor_word(&cursor);
    if (word_in(&word, "sep") && cursor_take(&cursor, '='))
        *(char *)delimiter = cursor_peek(&cursor, 0);
    return false;
}

/* A point for each row that the delimiter splits, and another if it has the commonest width. */
static size_t regularity(const Preview *preview)
{
    uint16_t with_width[MOST_COLUMNS + 1] = {0};
    size_t split = 0;
    size_t commonest = 0;
    for (size_t i = 0; i < preview->count; i++) {
        const size_t width = preview->rows[i].width;
        split += width > 1;
        if (width > 1 && ++with_width[width] > commonest)
            commonest = with_width[width];
    }
    return split + commonest;
}

/* Whether whole lines are durations, such as 1,5 or 1 day, 2:00:00, under a heading of one cell. */
static bool is_one_column(const Preview *lines)
{
    size_t durations = 0;
    size_t others = 0;
    bool heading_has_comma = false;
    for (size_t i = 0; i < lines->count; i++) {
        const Span line = row_cell(&lines->rows[i], 0);
        Duration duration;
        if (memchr(line.start, '\t', line.length))
            return false;
        /* 1736845500,1 is a time and a state, not a number with a decimal comma. */
        const bool is_probe =
            cursor_digits(&(Cursor){line.start, line.start + line.length}, &(int64_t){0}) >= 9 &&
            memchr(line.start, ',', line.length);
        if (!is_probe && duration_parse(line, 1, DECIMAL_POINT, &duration))
            durations++;
        else if (durations == 0)
            heading_has_comma = memchr(line.start, ',', line.length) != NULL;
        else
            others++;
    }
    return durations > others && !heading_has_comma;
}

static RowSource likeliest_source(Preview *preview, const Document *document)
{
    /* A comma comes last, as it loses a tie: the other files have commas in dates and numbers. */
    static const char candidates[] = {'\t', ';', '|', ','};
    RowSource lines = split_at(document, NO_DELIMITER);
    const bool has_lines = preview_take(preview, lines, &(Error){0});
    if (has_lines && is_one_column(preview))
        return lines;
    lines.each = log_rows_each;
    if (has_lines && log_rows_suit(preview))
        return lines;
    char best = ',';
    size_t best_score = 0;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        /* After a parse error, the rows before it are still scored. */
        preview_take(preview, split_at(document, candidates[i]), &(Error){0});
        const size_t score = regularity(preview);
        if (score > best_score) {
            best = candidates[i];
            best_score = score;
        }
    }
    return split_at(document, best);
}

bool dialect_preview(Preview *preview, const Document *document, Error *error)
{
    char delimiter = '\0';
    encoding_each_piece(document, read_declaration, &delimiter, error);
    if (error->kind != ERROR_NONE)
        return false;
    const RowSource source = delimiter == '\0' || strchr("\"\r\n", delimiter)
                                 ? likeliest_source(preview, document)
                                 : split_at(document, delimiter);
    return preview_take(preview, source, error) &&
           (preview->count > 0 ||
            fail_input(error, "the file is empty; it needs a row for each outage"));
}
