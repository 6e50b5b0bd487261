#include "sim/report/labels.h"

#include "common/quote.h"
#include "common/report/plot.h"
#include "common/utf8.h"

#include <stdio.h>
#include <string.h>

enum { FAMILY_COLOURS = 4, MOST_BYTES_A_SIDE = 120 };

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

void label_add(Text *out, const char *name)
{
    quote_plain(out, label_fit(name, 60).text);
}

const char *label_of_family(fibretry_family family)
{
    return family == FIBRETRY_FIBONACCI ? "Fibonacci" : fibretry_family_name(family);
}

const char *colour_of_family(fibretry_family family)
{
    static const size_t colours[] = {[FIBRETRY_FIBONACCI] = 0,
                                     [FIBRETRY_FIXED] = 1,
                                     [FIBRETRY_EXPONENTIAL] = 2,
                                     [FIBRETRY_LINEAR] = 3,
                                     [FIBRETRY_LIST] = 6};
    return plot_colour(colours[family]);
}

static bool has_family_colour(const Policy *policies, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (policies[i].rule.family == policies[index].rule.family)
            return false;
    return policies[index].rule.family != FIBRETRY_LIST;
}

const char *colour_of_policy(const Policy *policies, size_t index)
{
    if (has_family_colour(policies, index))
        return colour_of_family(policies[index].rule.family);
    size_t others = 0;
    for (size_t i = 0; i < index; i++)
        others += !has_family_colour(policies, i);
    return plot_colour(FAMILY_COLOURS + others % (PLOT_COLOURS - FAMILY_COLOURS));
}
