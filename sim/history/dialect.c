#include "sim/history/dialect.h"

#include "sim/history/duration.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLE_BYTES = 8 << 20 };

/* The letter of a first line such as sep=; or 0. */
static char declared_delimiter(Span line)
{
    Cursor cursor = cursor_of(line);
    cursor_take(&cursor, '"');
    const Word word = cursor_word(&cursor);
    if (!word_in(&word, "sep") || !cursor_take(&cursor, '='))
        return '\0';
    return cursor_peek(&cursor, 0);
}

static bool read_declaration(void *delimiter, Span piece, Error *error)
{
    (void)error;
    *(char *)delimiter = declared_delimiter(piece);
    return false;
}

static bool keep_row(void *context, const Row *row, Error *error)
{
    Sample *sample = context;
    const Span first = row_cell(row, 0);
    if (row->line == 1 && first.length >= 4 && fibretry_span_is((Span){first.start, 4}, "sep="))
        return true;
    const size_t ends_size = row->extent * sizeof *row->ends;
    const size_t text_size = row->ends[row->extent - 1];
    uint32_t *ends = malloc(ends_size + text_size);
    if (!ends)
        return fail_memory(error);
    Row *copy = &sample->rows[sample->count];
    *copy = *row;
    copy->ends = memcpy(ends, row->ends, ends_size);
    copy->text = memcpy(ends + row->extent, row->text, text_size);
    sample->storage[sample->count++] = ends;
    sample->bytes += ends_size + text_size;
    return sample->count < SAMPLE_ROWS && sample->bytes < MOST_SAMPLE_BYTES;
}

void sample_free(Sample *sample)
{
    while (sample->count > 0)
        free(sample->storage[--sample->count]);
    sample->bytes = 0;
}

static bool take_sample(Sample *sample, const Document *document, char delimiter, Error *error)
{
    sample_free(sample);
    sample->delimiter = delimiter;
    return rows_each(document, delimiter, keep_row, sample, error);
}

/* Rows that the delimiter splits, and again those of them that have the commonest width. */
static size_t regularity(const Sample *sample)
{
    uint16_t with_width[MOST_COLUMNS + 1] = {0};
    size_t split = 0;
    size_t commonest = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const size_t width = sample->rows[i].width;
        split += width > 1;
        if (width > 1 && ++with_width[width] > commonest)
            commonest = with_width[width];
    }
    return split + commonest;
}

/* Whether whole lines are durations, such as 1,5 or 1 day, 2:00:00, under a heading of one cell. */
static bool is_one_column(const Sample *lines)
{
    size_t durations = 0;
    size_t others = 0;
    bool heading_has_comma = false;
    for (size_t i = 0; i < lines->count; i++) {
        const Span line = row_cell(&lines->rows[i], 0);
        Duration duration;
        if (memchr(line.start, '\t', line.length))
            return false;
        if (duration_parse(line, 1, DECIMAL_POINT, &duration))
            durations++;
        else if (durations == 0)
            heading_has_comma = memchr(line.start, ',', line.length) != NULL;
        else
            others++;
    }
    return durations > others && !heading_has_comma;
}

static char likeliest_delimiter(Sample *sample, const Document *document)
{
    /* A comma comes last, as it loses a tie: the other files have commas in dates and numbers. */
    static const char candidates[] = {'\t', ';', '|', ','};
    if (take_sample(sample, document, NO_DELIMITER, &(Error){0}) && is_one_column(sample))
        return NO_DELIMITER;
    char best = ',';
    size_t best_score = 0;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        take_sample(sample, document, candidates[i], &(Error){0}); /* rows up to a fault count */
        const size_t score = regularity(sample);
        if (score > best_score) {
            best = candidates[i];
            best_score = score;
        }
    }
    return best;
}

bool dialect_sample(Sample *sample, const Document *document, Error *error)
{
    char delimiter = '\0';
    encoding_each_piece(document, read_declaration, &delimiter, error);
    if (error->kind != ERROR_NONE)
        return false;
    if (delimiter == '\0' || strchr("\"\r\n", delimiter))
        delimiter = likeliest_delimiter(sample, document);
    return take_sample(sample, document, delimiter, error) &&
           (sample->count > 0 ||
            fail_input(error, "the file is empty; it needs a row for each outage"));
}
