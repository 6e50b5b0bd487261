#include "sim/history/json_text.h"

#include "sim/history/history.h"
#include "sim/history/rows.h"

#include <errno.h>
#include <string.h>

typedef struct {
    size_t line, column;
} Place;

/* Both from 1. A column counts characters. */
static Place place_of(const JsonText *json, size_t offset)
{
    Place place = {1, 1};
    for (size_t i = 0; i < offset; i++) {
        const char c = json->text->str[i];
        place.line += c == '\n';
        place.column = c == '\n' ? 1 : place.column + ((c & 0xc0) != 0x80);
    }
    return place;
}

static bool fail_limit(const JsonText *json, size_t offset, const char *what, Error *error)
{
    const Place place = place_of(json, offset);
    return fail_input(error, "the JSON at line %zu, column %zu is over the limit of %s", place.line,
                      place.column, what);
}

/* The closing quote, or where the line ends without one. */
static size_t string_end(const GString *text, size_t at)
{
    for (at++; at < text->len && text->str[at] != '"' && text->str[at] != '\n'; at++)
        at += text->str[at] == '\\';
    return at;
}

/* Overwrites a remark, or Python's NaN for a missing value, so that columns stay where they are. */
static void blank_out(char *at, size_t left)
{
    if (left >= 3 && memcmp(at, "NaN", 3) == 0) {
        at[0] = at[1] = '"';
        at[2] = ' ';
    }
    memset(at, ' ', json_remark_length((Span){at, left}));
}

/* Parsing 64 MiB takes seconds, and counting brackets does not. Faults are left to the parser. */
static bool scan(JsonText *json, Error *error)
{
    size_t items[MOST_JSON_DEPTH + 1] = {0};
    size_t depth = 0;
    for (size_t i = 0; i < json->text->len; i++) {
        const char c = json->text->str[i];
        if (c == '"') {
            const size_t start = i;
            i = string_end(json->text, start);
            if (i - start - 1 > MOST_CELL_BYTES)
                return fail_limit(json, start, "1 MiB a string; shorten it", error);
        } else if (c == '[' || c == '{') {
            if (depth == MOST_JSON_DEPTH)
                return fail_limit(json, i, "100 levels deep; export flatter records", error);
            items[depth] += depth == 0;
            items[++depth] = 1;
        } else if (c == 'N' || c == '/' || c == '#' || c == '`') {
            blank_out(json->text->str + i, json->text->len - i);
            i += json->text->str[i] == '"';
        } else if (c == ']' || c == '}') {
            depth -= depth > 0;
        } else if (c == ',' && depth > 0 && ++items[depth] > MOST_ROWS) {
            return rows_check_count(items[depth], error);
        }
    }
    return rows_check_count(items[0], error);
}

static void skip_blanks(JsonText *json)
{
    for (; !json_text_is_over(json); json->at++) {
        const char c = json->text->str[json->at];
        if (c != ' ' && c != '\n' && c != '\r' && c != '\t')
            break;
        json->line += c == '\n';
    }
}

static bool keep_piece(void *text, Span piece, Error *error)
{
    g_string_append_len(text, piece.start, (gssize)piece.length);
    (void)error;
    return true;
}

bool json_text_open(JsonText *json, const Document *document, Error *error)
{
    *json = (JsonText){.line = 1, .text = g_string_new("")};
    if (document->source->length > MOST_JSON_BYTES)
        return fail_input(error, "the file is over the limit of 64 MiB for JSON; export fewer "
                                 "records, or export them as CSV");
    if (!encoding_each_piece(document, keep_piece, json->text, error) || !scan(json, error))
        return false;
    skip_blanks(json);
    return true;
}

bool json_text_is_over(const JsonText *json)
{
    return json->at >= json->text->len;
}

static bool fail_parsing(const JsonText *json, const json_error_t *fault, Error *error)
{
    if (errno == ENOMEM || json_error_code(fault) == json_error_out_of_memory)
        return fail_memory(error);
    const Place start = place_of(json, json->at);
    const size_t column = (size_t)fault->column + (fault->line == 1 ? start.column - 1 : 0);
    return fail_input(error,
                      "the JSON is broken at line %zu, column %zu: %s; correct it, or save the "
                      "file again",
                      start.line + (size_t)fault->line - 1, column > 0 ? column : 1, fault->text);
}

json_t *json_text_next(JsonText *json, Error *error)
{
    const char *start = json->text->str + json->at;
    const size_t left = json->text->len - json->at;
    const size_t flags = JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL;
    json_error_t fault;
    errno = 0;
    json_t *value = json_loadb(start, left, flags, &fault);
    if (!value && json_error_code(&fault) == json_error_numeric_overflow) /* an id past 2^63 */
        value = json_loadb(start, left, flags | JSON_DECODE_INT_AS_REAL, &fault);
    if (!value) {
        fail_parsing(json, &fault, error);
        return NULL;
    }
    const char *end = start + fault.position;
    for (const char *at = start; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        json->line++;
    json->at += (size_t)fault.position;
    skip_blanks(json);
    return value;
}
