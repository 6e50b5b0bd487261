/* The pieces that spec strings are made of. Private to the project; none of it reads the locale. */
#ifndef FIBRETRY_SCAN_H
#define FIBRETRY_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* Each reader returns NULL, or why the whole span is not a value, as words that follow it. */
const char *fibretry_read_real(fibretry_span span, double *value); /* finite, not negative */
const char *fibretry_read_count(fibretry_span span, uint64_t *value);
const char *fibretry_read_duration(fibretry_span span, int64_t *ns);

/* Keeps the name nearest to a mistyped word. Start from {.word = ...} and offer each name. */
typedef struct {
    fibretry_span word;
    const char *nearest;
    size_t distance;
} fibretry_guess;

void fibretry_guess_offer(fibretry_guess *guess, const char *name);

/* Whether the nearest name is near enough that the word was probably meant to be it. */
bool fibretry_guess_is_close(const fibretry_guess *guess);

#endif
