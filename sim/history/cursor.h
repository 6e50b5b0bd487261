/* Steps through a cell's UTF-8 text. Nothing here reads the locale. */
#ifndef SIM_HISTORY_CURSOR_H
#define SIM_HISTORY_CURSOR_H

#include "sim/history/span.h"

#include <stdint.h>

typedef struct {
    const char *at, *end;
} Cursor;

typedef struct {
    char text[24]; /* in lower case; a longer word is cut */
} Word;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline Cursor cursor_of(Span span)
{
    return (Cursor){span.start, span.start + span.length};
}

/* The byte that far ahead, or 0 past the end. */
static inline char cursor_peek(const Cursor *cursor, size_t ahead)
{
    if (ahead < (size_t)(cursor->end - cursor->at))
        return cursor->at[ahead];
    return '\0';
}

static inline bool cursor_take(Cursor *cursor, char c)
{
    const bool found = cursor->at < cursor->end && *cursor->at == c;
    cursor->at += found;
    return found;
}

/* Passes over blanks, the no-break ones included. False if there were none. */
bool cursor_skip_spaces(Cursor *cursor);

/* Takes up to 18 digits, and returns how many. */
size_t cursor_digits(Cursor *cursor, int64_t *value);

/* Takes every digit, as what follows a decimal mark. */
double cursor_fraction(Cursor *cursor);

/* Takes letters, counting anything outside ASCII as one. The word is empty if there are none. */
Word cursor_word(Cursor *cursor);

/* Whether it is one of `words`, which have a space between them. */
bool word_in(const Word *word, const char *words);

/* Whether the whole cell is one of them, in any letter case. */
bool span_in(Span cell, const char *words);

/* Without blanks, or the ' and ="..." with which spreadsheets keep a value as text. */
Span span_bare(Span cell);

/* Empty, or a way of saying so: NA, null, \N, ongoing... */
bool span_is_missing(Span cell);

#endif
