#include "common/report/caption.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES_A_SIDE = 120 }; /* two sides and the "…" fit in a Caption */

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t display_width(const char *bytes, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)length);
    size_t width = 0;
    for (char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + (size_t)g_unichar_iswide(character);
    }
    return width;
}

Caption label_fit(const char *text, size_t width)
{
    Caption caption;
    const size_t length = strlen(text);
    if (length < sizeof caption.text && display_width(text, length) <= width) {
        memcpy(caption.text, text, length + 1);
        return caption;
    }
    size_t head = length < MOST_BYTES_A_SIDE ? length : MOST_BYTES_A_SIDE;
    size_t tail = length - head;
    while (head > 0 &&
           (continues_character(text[head]) || display_width(text, head) > (width - 1) / 2))
        head--;
    while (continues_character(text[tail]) || display_width(text + tail, length - tail) > width / 2)
        tail++;
    snprintf(caption.text, sizeof caption.text, "%.*s…%.*s", (int)head, text, MOST_BYTES_A_SIDE,
             text + tail);
    return caption;
}

static bool repeats_earlier(char *const *labels, size_t index, size_t width)
{
    const Caption shown = label_fit(labels[index], width);
    for (size_t i = 0; i < index; i++)
        if (*labels[i] && strcmp(label_fit(labels[i], width).text, shown.text) == 0)
            return true;
    return false;
}

void labels_tell_apart(char *const *labels, size_t count, size_t width)
{
    for (size_t i = 0; i < count; i++) {
        const Caption plain = label_fit(labels[i], MOST_BYTES_A_SIDE);
        for (unsigned number = 2; repeats_earlier(labels, i, width); number++)
            snprintf(labels[i], sizeof(Caption), "%.240s (%u)", plain.text, number);
    }
}

void labels_fit(char *const *labels, size_t count, size_t width)
{
    labels_tell_apart(labels, count, width);
    for (size_t i = 0; i < count; i++)
        memcpy(labels[i], label_fit(labels[i], width).text, sizeof(Caption));
}
