#include "sim/history/cells/cells.h"

#include <string.h>

static inline bool is_space(const char *at)
{
    enum { DOS_END_OF_FILE = 0x1a, ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };
    if ((unsigned char)*at < 0x80)
        return g_ascii_isspace(*at) || *at == DOS_END_OF_FILE;
    const gunichar c = g_utf8_get_char_validated(at, -1);
    return g_unichar_isspace(c) || c == ZERO_WIDTH_SPACE || c == BYTE_ORDER_MARK;
}

bool cursor_skip_spaces(Cursor *cursor)
{
    const char *before = cursor->at;
    while (is_space(cursor->at))
        cursor->at = g_utf8_find_next_char(cursor->at, NULL);
    return cursor->at > before;
}

size_t cursor_digits(Cursor *cursor, int64_t *value)
{
    size_t count = 0;
    for (*value = 0; count < 18 && g_ascii_isdigit(*cursor->at); count++)
        *value = *value * 10 + (*cursor->at++ - '0');
    return count;
}

double cursor_fraction(Cursor *cursor)
{
    if (!cursor_at_fraction(cursor))
        return 0;
    cursor->at++;
    int64_t digits = 0;
    double scale = 1;
    for (size_t count = cursor_digits(cursor, &digits); count > 0; count--)
        scale *= 10;
    while (g_ascii_isdigit(*cursor->at))
        cursor->at++;
    return (double)digits / scale;
}

Word cursor_word(Cursor *cursor)
{
    Word word = {0};
    for (size_t length = 0; g_ascii_isalpha(*cursor->at) ||
                            ((unsigned char)*cursor->at >= 0x80 && !is_space(cursor->at));
         cursor->at++)
        if (length + 1 < sizeof word.text)
            word.text[length++] = g_ascii_tolower(*cursor->at);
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

bool cell_in(const char *cell, const char *words)
{
    Word word = {0};
    for (size_t i = 0; cell[i]; i++) {
        if (i + 1 == sizeof word.text)
            return false;
        word.text[i] = (char)(cell[i] == ' ' ? '_' : g_ascii_tolower(cell[i]));
    }
    return word_in(&word, words);
}

bool cell_is_missing(const char *cell)
{
    if (g_ascii_isdigit(*cell))
        return g_str_has_prefix(cell, "0000-00-00") || g_str_has_prefix(cell, "0001-01-01") ||
               g_str_has_prefix(cell, "9999-12-31");
    return !*cell ||
           cell_in(cell, "na n/a #n/a <na> nan nat null (null) none nil \\n - -- – — ? tbd open "
                         "still_open ongoing unresolved active pending in_progress unknown");
}

void cell_append(GString *out, const char *bytes, size_t length)
{
    for (; length > 0 && *bytes == '\0'; length--) /* as a crash leaves in a log */
        bytes++;
    g_autofree char *valid =
        g_utf8_validate_len(bytes, length, NULL) ? NULL : g_utf8_make_valid(bytes, (gssize)length);
    const char *start = valid ? valid : bytes;
    const char *end = start + (valid ? strlen(valid) : length);
    while (start < end && is_space(start))
        start = g_utf8_offset_to_pointer(start, 1);
    while (start < end && !g_ascii_isgraph(end[-1]) && is_space(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    if (end - start > 2 && start[0] == '=' && start[1] == '"' && end[-1] == '"') {
        start += 2;
        end--;
    } else if (start < end && *start == '\'') {
        start++;
        end -= start < end && end[-1] == '\'';
    }
    g_string_append_len(out, start, end - start);
    g_string_append_c(out, '\0');
}

const char *cell_of_option(const char *text)
{
    g_autofree char *copy = g_strdup(text);
    return g_intern_string(g_strstrip(copy));
}
