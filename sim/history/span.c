#include "sim/history/span.h"

#include <string.h>

Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

Span span_trim(Span span)
{
    static const char blanks[] = {' ', '\t', '\n', '\v', '\f', '\r'};
    while (span.length > 0 && memchr(blanks, span.start[0], sizeof blanks))
        span = (Span){span.start + 1, span.length - 1};
    while (span.length > 0 && memchr(blanks, span.start[span.length - 1], sizeof blanks))
        span.length--;
    return span;
}

bool span_equal(Span left, Span right)
{
    size_t same = 0;
    while (same < left.length && same < right.length &&
           ascii_lower(left.start[same]) == ascii_lower(right.start[same]))
        same++;
    return same == left.length && same == right.length;
}

Span span_cut(Span *rest, char separator)
{
    const char *found = rest->length > 0 ? memchr(rest->start, separator, rest->length) : NULL;
    const Span head = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    *rest = found ? (Span){found + 1, rest->length - head.length - 1} : (Span){NULL, 0};
    return span_trim(head);
}
