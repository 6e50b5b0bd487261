#include "common/report/caption.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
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
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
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

static bool look_alike(const char *a, const char *b, size_t width)
{
    return strcmp(label_fit(a, width).text, label_fit(b, width).text) == 0;
}

/* Where the clause or, failing that, the word or character that holds byte `at` starts. */
static size_t start_of_part(const char *text, size_t at, size_t reach)
{
    for (size_t i = at; i >= 2 && at - i < reach; i--)
        if (text[i - 2] == ',' && text[i - 1] == ' ')
            return i;
    for (size_t i = at; i >= 1 && at - i < reach; i--)
        if (strchr(" /-_", text[i - 1]))
            return i;
    while (at > 0 && continues_character(text[at]))
        at--;
    return at;
}

/* Its first clause, then the one that holds byte `at`: "×2 from 1 s, up to 30 s, …". */
static Caption around(const char *text, size_t at, size_t width)
{
    const size_t from = start_of_part(text, at, width / 2);
    const size_t first = strcspn(text, ",");
    const size_t end = at + strcspn(text + at, ",");
    size_t head = first < from ? first : from;
    size_t to = end;
    while (head > 0 &&
           (continues_character(text[head]) || display_width(text, head) > width * 2 / 3))
        head--;
    while (to > at &&
           (continues_character(text[to]) || display_width(text + from, to - from) >= width / 2))
        to--;
    const bool is_next = head == from || (head == first && from == first + 2);
    Caption caption;
    snprintf(caption.text, sizeof caption.text, "%.*s%s%.*s%s", (int)(is_next ? from : head), text,
             is_next ? "" : "…", (int)(to - from), text + from, text[to] ? "…" : "");
    return caption;
}

/* The last byte at which it first differs from one that looks like it; 0 if there is none. */
static size_t telling_byte(const Caption *labels, size_t count, size_t index, size_t width)
{
    const char *text = labels[index].text;
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (text[at] && text[at] == labels[i].text[at])
            at++;
        if (at > last && text[at] != labels[i].text[at] && look_alike(text, labels[i].text, width))
            last = at;
    }
    return last;
}

static bool repeats_earlier(char *const *labels, size_t index, size_t width)
{
    for (size_t i = 0; i < index; i++)
        if (*labels[i] && look_alike(labels[i], labels[index], width))
            return true;
    return false;
}

void labels_tell_apart(char *const *labels, size_t count, size_t width)
{
    Caption *whole = calloc(count + 1, sizeof *whole); /* without it, numbers alone will do */
    for (size_t i = 0; whole && i < count; i++)
        whole[i] = label_fit(labels[i], sizeof whole->text);
    for (size_t i = 0; i < count; i++) {
        const size_t at = whole ? telling_byte(whole, count, i, width) : 0;
        if (at > 0)
            memcpy(labels[i], around(whole[i].text, at, width).text, sizeof(Caption));
        const Caption plain = label_fit(labels[i], MOST_BYTES_A_SIDE);
        for (unsigned number = 2; repeats_earlier(labels, i, width); number++)
            snprintf(labels[i], sizeof(Caption), "%.240s (%u)", plain.text, number);
    }
    free(whole);
}

void labels_fit(char *const *labels, size_t count, size_t width)
{
    labels_tell_apart(labels, count, width);
    for (size_t i = 0; i < count; i++)
        memcpy(labels[i], label_fit(labels[i], width).text, sizeof(Caption));
}
