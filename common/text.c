#include "common/text.h"

#include "common/array.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool any_failed;

void text_fail(Text *text)
{
    text->failed = true;
    any_failed = true;
}

bool text_any_failed(void)
{
    return any_failed;
}

static bool make_room(Text *text, size_t extra)
{
    if (text->failed) /* asking again for every cell of a huge table would take minutes */
        return false;
    char *bytes = array_reserve(text->bytes, &text->capacity, text->length + extra + 1, 1);
    if (bytes)
        text->bytes = bytes;
    else
        text_fail(text);
    return bytes != NULL;
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_bytes(Text *text, const char *bytes, size_t length)
{
    if (!make_room(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0) {
        text_fail(text);
    } else if (make_room(text, (size_t)length)) {
        vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
        text->length += (size_t)length;
    }
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

void text_add_separator(Text *text, size_t index, size_t count, const char *last)
{
    if (index > 0)
        text_add(text, index + 1 == count ? last : ", ");
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

void text_clear(Text *text)
{
    text->length = 0;
    if (text->bytes)
        text->bytes[0] = '\0';
}

void text_free(Text *text)
{
    free(text->bytes);
    *text = (Text){0};
}
