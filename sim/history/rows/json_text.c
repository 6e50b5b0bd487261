#include "sim/history/rows/json_steps.h"

#include <errno.h>
#include <string.h>

/* An array or an object takes Jansson 130 to 230 bytes, however short its text is. */
enum { MOST_BYTES = 64 << 20, MOST_LEVELS = 100, MOST_CONTAINERS = 4000000 };

bool json_text_suits(const Text *text)
{
    static const char start[] = "^(?:\\s|(?://|#|```).*+)*+(?:\\{\\s*[\"'}]|"
                                "\\[\\s*(?:[]\"{[]|\\d+(?:\\.\\d+)?(?:[,eE\\r\\n]|\\]\\s*$)))";
    return g_regex_match_simple(start, text->head, G_REGEX_RAW, 0);
}

static bool fail_at(const char *text, const char *at, const char *problem, Error *error)
{
    size_t line = 1;
    size_t column = 1;
    for (; text < at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xc0) != 0x80);
    }
    return fail_input(error, "the JSON at line %zu, column %zu %s", line, column, problem);
}

/* Whether it is an escape from \uD800 on whose third digit is one of these. */
static bool is_surrogate(const char *at, const char *digits)
{
    return g_ascii_strncasecmp(at, "\\ud", 3) == 0 && strspn(at + 3, digits) > 0 &&
           strnlen(at, 6) == 6;
}

/* Finds the closing quote. Half a surrogate pair, left where a note was cut short, is replaced. */
static char *mend_string(char *at)
{
    for (at++; *(at += strcspn(at, "\"\\\n")) == '\\' && at[1]; at += 2) {
        if (is_surrogate(at, "89abAB") && is_surrogate(at + 6, "cdefCDEF"))
            at += 6;
        else if (is_surrogate(at, "89abcdefABCDEF"))
            memcpy(at + 2, (const char[]){'f', 'f', 'f', 'd'}, 4);
    }
    return at;
}

/*
 * Checks the limits, and overwrites what people and Python add to JSON: comments, Markdown fences
 * and NaN. Everything keeps its place, so faults are left to the parser.
 */
static bool prepare(char *text, Error *error)
{
    size_t depth = 0;
    size_t containers = 0;
    size_t commas = 0;
    for (char *at = text; *at; at += *at != '\0') {
        const char *start = at;
        if (*at == '"' && (at = mend_string(at)) - start - 1 > MOST_CELL_BYTES)
            return fail_at(text, start, "is over the limit of 1 MiB a string; shorten it", error);
        containers += *at == '[' || *at == '{';
        depth += *at == '[' || *at == '{';
        depth -= depth > 0 && (*at == ']' || *at == '}');
        commas += *at == ',';
        if (depth > MOST_LEVELS)
            return fail_at(text, at, "is over the limit of 100 levels deep; flatten it", error);
        if (containers > MOST_CONTAINERS)
            return fail_at(text, at, "is over the limit of 4,000,000 arrays and objects", error);
        if (commas >= MOST_ROWS)
            return fail_at(text, at, "is over the limit of 10,000,000 values; use CSV", error);
        if (*at == 'N' && strncmp(at, "NaN", 3) == 0)
            memcpy(at++, (const char[]){'"', '"', ' '}, 3);
        else if (*at == '#' || ((*at == '/' || *at == '`') && at[1] == *at))
            memset(at, ' ', strcspn(at, "\n"));
    }
    return true;
}

bool json_text_parse(const Text *text, json_t *values, GArray *lines, JsonBatch *batch,
                     void *context, Error *error)
{
    if (text->length > MOST_BYTES)
        return fail_input(error, "it is over the limit of 64 MiB for JSON; export less, or CSV");
    fseek(text->file, text->start, SEEK_SET);
    g_autoptr(GString) raw = text_read_rest(text->file, MOST_BYTES);
    g_autofree char *json = g_utf8_make_valid(raw->str, (gssize)raw->len);
    if (!prepare(json, error))
        return false;
    const char *end = json + strlen(json);
    const char *counted = json;
    size_t line = 1;
    json_error_t fault;
    for (const char *at = json; *(at += strspn(at, " \t\r\n")); at += fault.position) {
        if (lines->len == PREVIEW_ROWS && !batch(context, values, lines))
            return false;
        for (; counted < at; counted++)
            line += *counted == '\n';
        g_array_append_val(lines, line);
        const size_t flags = JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL;
        errno = 0;
        json_t *value = json_loadb(at, (size_t)(end - at), flags, &fault);
        if (!value && json_error_code(&fault) == json_error_numeric_overflow) /* an id past 2^63 */
            value = json_loadb(at, (size_t)(end - at), flags | JSON_DECODE_INT_AS_REAL, &fault);
        if (!value && errno != ENOMEM) {
            g_autofree char *problem = g_strdup_printf("is broken: %s; correct it", fault.text);
            return fail_at(json, at + MAX(fault.position, 1) - 1, problem, error);
        }
        if (json_array_append_new(values, value) != 0)
            return fail_memory(error);
    }
    return true;
}
