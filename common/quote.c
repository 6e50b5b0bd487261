#include "common/quote.h"

#include "common/utf8.h"

#include <string.h>

/* Returns what stands for an ASCII character, or NULL if it stands for itself. */
typedef const char *Escape(uint32_t character);

static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character < 0xA0) || character == 0xFFFE ||
           character == 0xFFFF;
}

static void add_escaped(Text *out, const char *string, Escape *escape)
{
    for (size_t left = strlen(string); left > 0;) {
        uint32_t character = 0;
        size_t size = utf8_decode(string, left, &character);
        const char *replacement = size ? escape(character) : "?";
        if (!replacement && is_control(character))
            replacement = " ";
        size = size ? size : 1;
        if (replacement)
            text_add(out, replacement);
        else
            text_add_bytes(out, string, size);
        string += size;
        left -= size;
    }
}

static const char *escape_nothing(uint32_t character)
{
    (void)character;
    return NULL;
}

static const char *escape_html(uint32_t character)
{
    switch (character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

/* Backquotes run commands, @ expands macros, and braces would end the block a script sits in. */
static const char *escape_gnuplot(uint32_t character)
{
    switch (character) {
    case '"':
        return "\\0042";
    case '\\':
        return "\\134";
    case '`':
        return "\\140";
    case '@':
        return "\\100";
    case '{':
        return "\\173";
    case '}':
        return "\\175";
    default:
        return NULL;
    }
}

static const char *escape_csv(uint32_t character)
{
    switch (character) {
    case '"':
        return "\"\"";
    case '\n':
        return "\n";
    default:
        return NULL;
    }
}

void quote_plain(Text *out, const char *string)
{
    add_escaped(out, string, escape_nothing);
}

void quote_html(Text *out, const char *string)
{
    add_escaped(out, string, escape_html);
}

void quote_gnuplot(Text *out, const char *string)
{
    text_add(out, "\"");
    add_escaped(out, string, escape_gnuplot);
    text_add(out, "\"");
}

void quote_csv(Text *out, const char *string)
{
    const char *visible = string;
    while (*visible && (uint8_t)*visible <= ' ')
        visible++;
    const char *quote = strpbrk(string, ",;\"\n") ? "\"" : "";
    text_add(out, quote);
    if (*visible && strchr("=+-@", *visible))
        text_add(out, "'");
    add_escaped(out, string, escape_csv);
    text_add(out, quote);
}

static bool is_printable(const char *string)
{
    for (size_t left = strlen(string); left > 0;) {
        uint32_t character = 0;
        const size_t size = utf8_decode(string, left, &character);
        if (size == 0 || is_control(character))
            return false;
        string += size;
        left -= size;
    }
    return true;
}

void quote_shell(Text *out, const char *string)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./%";
    if (*string && string[strspn(string, harmless)] == '\0') {
        text_add(out, string);
        return;
    }
    const bool printable = is_printable(string);
    text_add(out, printable ? "'" : "$'");
    for (; *string; string++) {
        if (printable && *string == '\'')
            text_add(out, "'\\''");
        else if (printable || *string == ' ' || strchr(harmless, *string))
            text_add_bytes(out, string, 1);
        else
            text_format(out, "\\%03o", (unsigned)(uint8_t)*string);
    }
    text_add(out, "'");
}
