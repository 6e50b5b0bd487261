#ifndef SIM_HISTORY_UTF8_H
#define SIM_HISTORY_UTF8_H

#include <stddef.h>
#include <stdint.h>

/*
 * Reads the character at the start of `length` bytes and returns its size, or 0 if the bytes are
 * not UTF-8 (overlong forms and surrogates included).
 */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *character);

/* Columns that a string takes on a terminal: two for an East Asian character. */
size_t utf8_width(const char *bytes, size_t length);

#endif
