/* Steps through a cell, which is trimmed UTF-8 with a terminator. Nothing here reads the locale. */
#ifndef SIM_HISTORY_CELLS_CURSOR_H
#define SIM_HISTORY_CELLS_CURSOR_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *at;
} Cursor;

typedef struct {
    char text[24]; /* in lower case; a longer word is cut */
} Word;

static inline bool cursor_take(Cursor *cursor, char c)
{
    const bool found = *cursor->at == c;
    cursor->at += found;
    return found;
}

/* At a point or a comma that a digit follows. */
static inline bool cursor_at_fraction(const Cursor *cursor)
{
    return (*cursor->at == '.' || *cursor->at == ',') && g_ascii_isdigit(cursor->at[1]);
}

/* Passes over blanks, the no-break ones included. False if there were none. */
bool cursor_skip_spaces(Cursor *cursor);

/* Takes up to 18 digits, and returns how many. */
size_t cursor_digits(Cursor *cursor, int64_t *value);

/* Takes a decimal mark and every digit after it. 0 if there is none. */
double cursor_fraction(Cursor *cursor);

/* Takes letters, counting anything outside ASCII as one. The word is empty if there are none. */
Word cursor_word(Cursor *cursor);

/* Whether it is one of `words`, which have a space between them. */
bool word_in(const Word *word, const char *words);

/* Whether the whole cell is one of them, in any letter case. _ stands for a space. */
bool cell_in(const char *cell, const char *words);

/* Empty, or a way of saying so: NA, null, \N, ongoing... */
bool cell_is_missing(const char *cell);

/*
 * Appends bytes as a cell, with its terminator. Invalid bytes become U+FFFD. Blanks around it go,
 * as do the ' and ="..." with which spreadsheets keep a value as text.
 */
void cell_append(GString *out, const char *bytes, size_t length);

#endif
