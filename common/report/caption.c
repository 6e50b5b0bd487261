#include "common/report/caption.h"

#include "common/utf8.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES_A_SIDE = 120 }; /* two sides and the "…" fit in a Caption */

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

Caption label_fit(const char *text, size_t width)
{
    Caption caption;
    const size_t length = strlen(text);
    if (length < sizeof caption.text && utf8_width(text, length) <= width) {
        memcpy(caption.text, text, length + 1);
        return caption;
    }
    size_t head = length < MOST_BYTES_A_SIDE ? length : MOST_BYTES_A_SIDE;
    size_t tail = length - head;
    while (head > 0 &&
           (continues_character(text[head]) || utf8_width(text, head) > (width - 1) / 2))
        head--;
    while (continues_character(text[tail]) || utf8_width(text + tail, length - tail) > width / 2)
        tail++;
    snprintf(caption.text, sizeof caption.text, "%.*s…%.*s", (int)head, text, MOST_BYTES_A_SIDE,
             text + tail);
    return caption;
}
