/* The pieces that spec strings are made of. Private to the library; none of it reads the locale. */
#ifndef FIBRETRY_SCAN_H
#define FIBRETRY_SCAN_H

#include "fibretry.h"

/* Part of a longer string, with no terminator of its own. */
typedef struct {
    const char *start;
    size_t length;
} fibretry_span;

/* The arguments of "%.*s" that show a span in a message, shortened if it is long. */
#define FIBRETRY_SPAN_ARGS(span) (int)((span).length < 60 ? (span).length : 60), (span).start

fibretry_span fibretry_span_of(const char *text);
fibretry_span fibretry_span_trim(fibretry_span span);

/* Whether the span spells a lower-case word, in any letter case. */
bool fibretry_span_is(fibretry_span span, const char *word);

/* Takes the trimmed text before the next separator off `rest`. Its start is NULL after the last. */
fibretry_span fibretry_span_cut(fibretry_span *rest, char separator);

typedef struct {
    char text[32];
} fibretry_word;

/* The shortest exact spelling in one unit, such as 90s, 2m or 0.25ms. */
fibretry_word fibretry_spell_duration(int64_t ns);

#endif
