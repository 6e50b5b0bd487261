#include "sim/history/cursor.h"

#include "common/macros.h"

#include <string.h>

static size_t space_size(const char *at, const char *end)
{
    /* No-break, narrow no-break, thin, zero-width and ideographic spaces, and a stray BOM. */
    static const char *const wide[] = {"\u00a0", "\u202f", "\u2009", "\u200b", "\u3000", "\ufeff"};
    if (at == end)
        return 0;
    if ((unsigned char)*at < 0x80)
        return *at == ' ' || *at == '\t' || *at == '\n' || *at == '\r' || *at == '\x1a';
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        const size_t size = strlen(wide[i]);
        if (size <= (size_t)(end - at) && memcmp(at, wide[i], size) == 0)
            return size;
    }
    return 0;
}

bool cursor_skip_spaces(Cursor *cursor)
{
    const char *before = cursor->at;
    for (size_t size = 0; (size = space_size(cursor->at, cursor->end)) > 0;)
        cursor->at += size;
    return cursor->at > before;
}

size_t cursor_digits(Cursor *cursor, int64_t *value)
{
    size_t count = 0;
    for (*value = 0; count < 18 && is_digit(cursor_peek(cursor, 0)); count++)
        *value = *value * 10 + (*cursor->at++ - '0');
    return count;
}

double cursor_fraction(Cursor *cursor)
{
    int64_t digits = 0;
    double scale = 1;
    for (size_t count = cursor_digits(cursor, &digits); count > 0; count--)
        scale *= 10;
    while (is_digit(cursor_peek(cursor, 0)))
        cursor->at++;
    return (double)digits / scale;
}

Word cursor_word(Cursor *cursor)
{
    Word word = {0};
    for (size_t length = 0; cursor->at < cursor->end; cursor->at++) {
        const char c = ascii_lower(*cursor->at);
        const bool is_wide = (unsigned char)c >= 0x80 && !space_size(cursor->at, cursor->end);
        if (!is_wide && (c < 'a' || c > 'z'))
            break;
        if (length + 1 < sizeof word.text)
            word.text[length++] = c;
    }
    return word;
}

bool word_in(const Word *word, const char *words)
{
    const size_t length = strlen(word->text);
    for (const char *at = words; length > 0 && (at = strstr(at, word->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

bool span_in(Span cell, const char *words)
{
    Word word = {0};
    if (cell.length >= sizeof word.text)
        return false;
    for (size_t i = 0; i < cell.length; i++) {
        word.text[i] = ascii_lower(cell.start[i]);
        if (word.text[i] == ' ')
            word.text[i] = '_';
    }
    return word_in(&word, words);
}

Span span_bare(Span cell)
{
    Cursor rest = cursor_of(cell);
    cursor_skip_spaces(&rest);
    for (size_t size = 1; size <= 3 && size <= (size_t)(rest.end - rest.at); size++) {
        if (space_size(rest.end - size, rest.end) == size) {
            rest.end -= size;
            size = 0;
        }
    }
    if (cursor_peek(&rest, 0) == '=' && cursor_peek(&rest, 1) == '"' && rest.end - rest.at > 2 &&
        rest.end[-1] == '"') {
        rest.at += 2;
        rest.end--;
    } else if (cursor_take(&rest, '\'') && rest.at < rest.end && rest.end[-1] == '\'') {
        rest.end--;
    }
    return (Span){rest.at, (size_t)(rest.end - rest.at)};
}

bool span_is_missing(Span cell)
{
    if (cell.length > 0 && is_digit(*cell.start))
        return cell.length >= 10 && (memcmp(cell.start, "0000-00-00", 10) == 0 ||
                                     memcmp(cell.start, "0001-01-01", 10) == 0 ||
                                     memcmp(cell.start, "9999-12-31", 10) == 0);
    return cell.length == 0 ||
           span_in(cell, "na n/a #n/a <na> nan nat null (null) none nil \\n - -- – — ? tbd open "
                         "still_open ongoing unresolved active pending in_progress unknown");
}
