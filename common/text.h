/*
 * A growing string. Start from {0}.
 *
 * Adding to it needs no check. If memory runs out, the whole process remembers that, and from then
 * on the terminal and reports refuse all output. So a string that was cut short never reaches the
 * user, however many times it was copied on the way.
 */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include "common/macros.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed; /* this one is incomplete; for code that parses it, or is filling it from a file */
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void text_format(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vformat(Text *text, const char *format,
                                                        va_list arguments);

/* What comes before item `index` of `count` in "a, b and c"; `last` is " and " or " or ". */
void text_add_separator(Text *text, size_t index, size_t count, const char *last);

/* The contents, terminated and never NULL. Valid until the next change. */
const char *text_string(const Text *text);

/* Records that something meant for this text was lost for want of memory. */
void text_fail(Text *text);

/* Whether any Text has failed, on any thread. */
bool text_any_failed(void);

void text_clear(Text *text);
void text_free(Text *text);

#endif
