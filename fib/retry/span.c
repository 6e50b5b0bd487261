/* The words of a spec, and the nearest name to a mistyped one. */
#include "clock.h"
#include "policy.h"

#include <string.h>

enum { LONGEST_GUESS = 48 };

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool same_letter(char any_case, char lower_case)
{
    return any_case == lower_case ||
           (any_case >= 'A' && any_case <= 'Z' && any_case - 'A' + 'a' == lower_case);
}

fibretry_span fibretry_span_of(const char *text)
{
    return (fibretry_span){text, strlen(text)};
}

fibretry_span fibretry_span_trim(fibretry_span span)
{
    while (span.length > 0 && is_space(span.start[0])) {
        span.start++;
        span.length--;
    }
    while (span.length > 0 && is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

bool fibretry_span_is(fibretry_span span, const char *word)
{
    if (strlen(word) != span.length)
        return false;
    for (size_t i = 0; i < span.length; i++)
        if (!same_letter(span.start[i], word[i]))
            return false;
    return true;
}

fibretry_span fibretry_span_cut(fibretry_span *rest, char separator)
{
    fibretry_span head = *rest;
    const char *found = head.length > 0 ? memchr(head.start, separator, head.length) : NULL;
    if (found) {
        head.length = (size_t)(found - head.start);
        *rest = (fibretry_span){found + 1, rest->length - head.length - 1};
    } else {
        *rest = (fibretry_span){NULL, 0};
    }
    return fibretry_span_trim(head);
}

/* Levenshtein distance, one row at a time. */
static size_t edit_distance(fibretry_span word, const char *name)
{
    const int64_t width = fibretry_min((int64_t)word.length, LONGEST_GUESS);
    int64_t row[LONGEST_GUESS + 1];
    for (int j = 0; j <= LONGEST_GUESS; j++)
        row[j] = j;
    for (; *name; name++) {
        int64_t diagonal = row[0]++;
        for (int j = 1; j <= width; j++) {
            const int64_t replaced = diagonal + !same_letter(word.start[j - 1], *name);
            diagonal = row[j];
            row[j] = fibretry_min(replaced, fibretry_min(row[j], row[j - 1]) + 1);
        }
    }
    return (size_t)row[width];
}

/* An abbreviation, such as "exp" for "exponential", counts as one typo. */
static size_t count_typos(fibretry_span word, const char *name)
{
    const size_t distance = edit_distance(word, name);
    const bool abbreviates =
        word.length >= 3 && word.length < strlen(name) && distance == strlen(name) - word.length;
    return abbreviates && same_letter(word.start[0], name[0]) ? 1 : distance;
}

const char *fibretry_suggest(const char *word, size_t length, const char *name, const char *best)
{
    const fibretry_span typed = {word, length};
    const size_t typos = count_typos(typed, name);
    const bool is_close = typos <= 1 + length / 3;
    return is_close && (!best || typos < count_typos(typed, best)) ? name : best;
}
