/* Parts of a longer string, with no terminator of their own. Nothing here reads the locale. */
#ifndef SIM_HISTORY_SPAN_H
#define SIM_HISTORY_SPAN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *start;
    size_t length;
} Span;

/* The arguments of "%.*s" that show a span in a message, shortened if it is long. */
#define SPAN_ARGS(span) (int)((span).length < 60 ? (span).length : 60), (span).start

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

Span span_of(const char *text);
Span span_trim(Span span);

/* Ignores the case of ASCII letters. */
bool span_equal(Span left, Span right);

/* Takes the trimmed text before the next separator off `rest`. Its start is NULL after the last. */
Span span_cut(Span *rest, char separator);

#endif
