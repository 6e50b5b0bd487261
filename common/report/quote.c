#include "common/report/quote.h"

#include <stdint.h>
#include <string.h>

enum { ASCII = 128 };

/* What stands for each character, or NULL if it stands for itself. */
typedef const char *const Escapes[ASCII];

static Escapes PLAIN = {NULL};
static Escapes CSV = {['"'] = "\"\"", ['\n'] = "\n"};
static Escapes HTML = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};

/* Backquotes run commands, @ expands macros, and braces would end the block a script sits in. */
static Escapes GNUPLOT = {['"'] = "\\0042", ['\\'] = "\\134", ['`'] = "\\140",
                          ['@'] = "\\100",  ['{'] = "\\173",  ['}'] = "\\175"};

static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character < 0xA0) || character == 0xFFFE ||
           character == 0xFFFF;
}

static void add_escaped(GString *out, const char *string, Escapes escapes)
{
    while (*string) {
        const gunichar character = g_utf8_get_char_validated(string, -1);
        const bool is_valid = g_unichar_validate(character);
        if (!is_valid)
            g_string_append_c(out, '?');
        else if (character < ASCII && escapes[character])
            g_string_append(out, escapes[character]);
        else
            g_string_append_unichar(out, is_control(character) ? ' ' : character);
        string += is_valid ? g_utf8_skip[(guchar)*string] : 1;
    }
}

void quote_plain(GString *out, const char *string)
{
    add_escaped(out, string, PLAIN);
}

void quote_html(GString *out, const char *string)
{
    add_escaped(out, string, HTML);
}

void quote_gnuplot(GString *out, const char *string)
{
    g_string_append(out, "\"");
    add_escaped(out, string, GNUPLOT);
    g_string_append(out, "\"");
}

void quote_csv(GString *out, const char *string)
{
    const char *visible = string;
    while (*visible && (uint8_t)*visible <= ' ')
        visible++;
    const char *quote = strpbrk(string, ",;\"\n") ? "\"" : "";
    g_string_append(out, quote);
    if (*visible && strchr("=+-@", *visible))
        g_string_append(out, "'");
    add_escaped(out, string, CSV);
    g_string_append(out, quote);
}

static bool is_printable(const char *string)
{
    g_autoptr(GString) plain = g_string_new("");
    quote_plain(plain, string);
    return strcmp(plain->str, string) == 0;
}

void quote_shell(GString *out, const char *string)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./%";
    if (*string && string[strspn(string, harmless)] == '\0') {
        g_string_append(out, string);
        return;
    }
    const bool printable = is_printable(string);
    g_string_append(out, printable ? "'" : "$'");
    for (; *string; string++) {
        if (printable && *string == '\'')
            g_string_append(out, "'\\''");
        else if (printable || *string == ' ' || strchr(harmless, *string))
            g_string_append_len(out, string, 1);
        else
            g_string_append_printf(out, "\\%03o", (unsigned)(uint8_t)*string);
    }
    g_string_append(out, "'");
}

void quote_command(GString *out, const char *program, int argc, char *const *argv)
{
    g_string_append(out, program);
    for (int i = 1; i < argc; i++) {
        g_string_append_c(out, ' ');
        quote_shell(out, argv[i]);
    }
}
