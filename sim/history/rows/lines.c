/*
 * A format is a row of FORMATS: a pattern, and what to make of a line that matches it.
 *
 *     [1930378200] HOST ALERT: alpha;DOWN;SOFT;1;...   1930378200 | alpha | | DOWN
 *     [1743674400.1] no answer yet for icmp_seq=7      1743674400.1 | 0 | yes | a.example
 *     2025-04-03 10:00:00 api is down                  2025-04-03 10:00:00 | api | is | down
 */
#include "sim/history/rows/rows.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 32, PACKETS_IN_FLIGHT = 256 };

/* TIME only finds where a line's time ends. cells/timestamp.c reads it. */
#define DATE "\\d+[-./]\\d+[-./]\\d+"
#define CLOCK "\\d\\d?[:h]\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?: ?(?i:[ap]\\.?m\\b))?"
#define ZONE                                                                                       \
    "Z|[+-]\\d\\d(?::?\\d\\d)?|UTC|GMT|MSK|MES?Z|[ECMP]T|[CEW]ES?T|(?:A[CEKW]|NZ|[A-CEH-KMNP])["   \
    "SD]T|(?:Africa|America|Asia|Australia|Europe|Pacific)/[\\w/-]+"
#define TIME                                                                                       \
    "\\[?(?<time>(?:\\d{8}[T_ -]\\d{4,6}|\\d{9,}(?:\\.\\d+)?|" CLOCK " " DATE                      \
    "|\\S{3} \\S{3} +\\d\\d? " CLOCK "(?: \\S+)?? \\d{4}|" DATE                                    \
    "[ T_]\\d\\d?(?:\\.\\d\\d){1,2}|.{0,36}?" CLOCK ")(?: ?(?:" ZONE ")\\b){0,2})"

typedef struct Converter {
    bool (*add)(struct Converter *converter, size_t line, Error *error);
    RowSource *source;
    GRegex *regex;
    GMatchInfo *match;
    char host[256];                    /* in ping's last banner */
    long sequence;                     /* ping's highest since then, or -1 */
    size_t overdue[PACKETS_IN_FLIGHT]; /* by sequence number: where a lost packet's 0 is stored */
} Converter;

/* NULL if the group took no part in the match. */
static const char *group(const GMatchInfo *match, const char *name, size_t *length)
{
    int start = -1;
    int end = -1;
    g_match_info_fetch_named_pos(match, name, &start, &end);
    *length = (size_t)(end - start);
    return start < 0 ? NULL : g_match_info_get_string(match) + start;
}

static void append_group(const Converter *converter, const char *name)
{
    size_t length = 0;
    const char *text = group(converter->match, name, &length);
    cell_append(converter->source->cells, text ? text : "", length);
}

static bool add_groups(Converter *converter, size_t line, Error *error)
{
    const GPtrArray *names = converter->source->names;
    for (size_t i = 0; i < names->len; i++)
        append_group(converter, names->pdata[i]);
    return rows_store(converter->source, line, names->len, error);
}

/* Appends each word as a cell, without the punctuation around it. Returns how many. */
static size_t append_words(GString *cells, const char *text)
{
    size_t count = 0;
    for (size_t size = 0; *(text += size + strspn(text + size, " \t[")) && count < MOST_WORDS;) {
        size_t length = size = strcspn(text, " \t");
        while (length > 0 && strchr("]:.!,", text[length - 1]))
            length--;
        if (length > 0)
            cell_append(cells, text, length);
        count += length > 0;
    }
    return count;
}

static bool add_words(Converter *converter, size_t line, Error *error)
{
    append_group(converter, "time");
    const char *words = group(converter->match, "words", &(size_t){0});
    return rows_store(converter->source, line, 1 + append_words(converter->source->cells, words),
                      error);
}

/* One row for each packet. It is overdue when the next is sent, but its reply may still come. */
static bool add_ping(Converter *converter, size_t line, Error *error)
{
    GString *cells = converter->source->cells;
    size_t length = 0;
    const char *host = group(converter->match, "host", &length);
    if (host) {
        g_strlcpy(converter->host, host, MIN(length + 1, sizeof converter->host));
        converter->sequence = -1;
        return true;
    }
    const char *text = g_match_info_get_string(converter->match);
    const bool is_reply = group(converter->match, "success", &length) != NULL;
    const bool is_overdue = group(converter->match, "overdue", &length) != NULL;
    const char *number = strstr(text, "icmp_seq");
    const long sequence = number && number[8] ? (uint16_t)strtol(number + 9, NULL, 10) : 0;
    size_t *overdue = &converter->overdue[sequence % PACKETS_IN_FLIGHT];
    const int ahead = converter->sequence < 0 ? 1 : (int16_t)(sequence - converter->sequence);
    if (ahead > 1 && sequence > 1)
        return fail_input(error, "packets are missing before line %zu; use ping -D -O", line);
    if (g_str_has_suffix(text, "(DUP!)"))
        return true;
    if (ahead <= 0 && ahead > -PACKETS_IN_FLIGHT && *overdue > 0 && !is_overdue) {
        if (is_reply)
            cells->str[*overdue] = '1';
        return true;
    }
    converter->sequence = sequence;
    append_group(converter, "time");
    *overdue = is_overdue ? cells->len : 0;
    const char *const rest[] = {is_reply ? "1" : "0", is_overdue ? "yes" : "", converter->host};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        cell_append(cells, rest[i], strlen(rest[i]));
    return rows_store(converter->source, line, 1 + COUNT_OF(rest), error);
}

enum { NAGIOS, PING, WORDS, FORMAT_COUNT };

/* The first that suits a file is used. */
static const struct Format {
    const char *pattern;
    bool (*add)(Converter *converter, size_t line, Error *error);
    double share; /* it suits a file if more than this share of the first lines match */
} FORMATS[FORMAT_COUNT] = {
    {"^\\[(?<time>[^]]+)\\] (?:CURRENT |INITIAL )?(?:HOST|SERVICE) (?:ALERT|STATE): (?<host>[^;]*);"
     "(?:(?<service>[^;]*);)?(?<state>UP|DOWN|UNREACHABLE|OK|WARNING|CRITICAL);(?:SOFT|HARD);",
     add_groups, 0},
    /* Ping, as Linux, macOS and Windows word it. */
    {"^(?:" TIME
     "[]: -]+(?:(?<success>\\d+ bytes from|(?:Reply|icmp).*(?i:ttl)=)|(?<overdue>no answer yet|"
     "Request timeout)|(?:From .*)?icmp_seq|(?i:(?:reply from .*)?destination|request timed "
     "out|general failure))"
     "|(?:.{0,50} )?(?:PING|Pinging) (?<host>\\S+) .*bytes)",
     add_ping, 0.1},
    /* A time and then words, which are read as a table with no header. */
    {"^" TIME "[]:.]* +(?<words>.*)", add_words, 0.5},
};

/* Words could as well be a row of a table, so they must hold a state and no delimiter. */
static bool is_words(const GMatchInfo *match)
{
    const char *rest = group(match, "words", &(size_t){0});
    g_autofree char *time = g_match_info_fetch_named(match, "time");
    g_autoptr(GString) words = g_string_new("");
    append_words(words, rest);
    bool has_state = false;
    for (const char *word = words->str; word < words->str + words->len; word += strlen(word) + 1)
        has_state |=
            state_of(word, IN_FLAGS) != STATE_UNKNOWN || state_of(word, IN_HTTP) != STATE_UNKNOWN;
    Timestamp stamp;
    return has_state && !strpbrk(rest, ",;|\t") && timestamp_parse(time, DAY_FIRST, &stamp) &&
           stamp.has_date;
}

static const struct Format *find_format(const RowSource *lines)
{
    g_autoptr(GArray) rows = rows_preview(lines, &(Error){0});
    for (const struct Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        g_autoptr(GRegex) regex = g_regex_new(format->pattern, G_REGEX_RAW, 0, NULL);
        size_t matches = 0;
        for (size_t i = 0; i < rows->len; i++) {
            g_autoptr(GMatchInfo) match = NULL;
            matches += g_regex_match(regex, row_cell(&g_array_index(rows, Row, i), 0), 0, &match) &&
                       (format != &FORMATS[WORDS] || is_words(match));
        }
        if ((double)matches > format->share * rows->len)
            return format;
    }
    return NULL;
}

static bool on_line(void *context, const Row *line, Error *error)
{
    Converter *converter = context;
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) fault = NULL;
    if (!g_regex_match_full(converter->regex, row_cell(line, 0), -1, 0, 0, &match, &fault))
        return !fault || fail_input(error, "--pattern is too slow on line %zu", line->line);
    converter->match = match;
    return converter->add(converter, line->line, error);
}

/* Of the pattern's groups, each once. */
static GPtrArray *find_names(const char *pattern)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) parts = g_regex_split_simple("\\(\\?P?[<'](\\w+)[>']", pattern, 0, 0);
    for (size_t i = 1; i < g_strv_length(parts) && names->len < MOST_COLUMNS; i += 2)
        if (!g_ptr_array_find_with_equal_func(names, parts[i], g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(parts[i]));
    return names;
}

bool lines_rows(RowSource *source, const Text *text, const char *pattern, Error *error)
{
    const RowSource lines = csv_lines(text);
    const struct Format given = {.pattern = pattern, .add = add_groups};
    const struct Format *format = pattern ? &given : find_format(&lines);
    if (!format)
        return true;
    g_autoptr(GError) fault = NULL;
    const GRegexCompileFlags flags = G_REGEX_OPTIMIZE | (pattern ? G_REGEX_DUPNAMES : G_REGEX_RAW);
    g_autoptr(GRegex) regex = g_regex_new(format->pattern, flags, 0, &fault);
    if (!regex)
        return fail_input(error, "--pattern is no regular expression: %s", fault->message);
    *source = rows_stored();
    source->is_nagios = format == &FORMATS[NAGIOS];
    source->is_ping = format == &FORMATS[PING];
    source->names = format == &FORMATS[WORDS] ? NULL : find_names(format->pattern);
    if (pattern && source->names->len == 0)
        return fail_input(error, "--pattern names no group; write groups such as (?<time>.*)");
    Converter converter = {.add = format->add, .source = source, .regex = regex, .sequence = -1};
    return lines.each(&lines, on_line, &converter, error) &&
           (source->stored->len > 0 || fail_input(error, "no line matches; check --pattern"));
}
