/*
 * A format is a row of FORMATS: a pattern, and what to make of a line that matches it.
 *
 *     [1930378200] HOST ALERT: alpha;DOWN;SOFT;1;...   1930378200 | alpha | | DOWN
 *     [1743674400.1] no answer yet for icmp_seq=7      1743674400.1 | 0 | a.example | yes
 *     2025-04-03 10:00:00 api is down                  2025-04-03 10:00:00 | api | is | down
 */
#include "sim/history/rows/formats.h"

#include "sim/history/cells/states.h"
#include "sim/history/cells/timestamp.h"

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

/* Appends each word as a cell, without the punctuation that logs put around it. Returns how many.
 */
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
    const bool is_reply = strstr(text, "ttl=") || strstr(text, "TTL=");
    const bool is_overdue = group(converter->match, "overdue", &length) != NULL;
    const char *number = strstr(text, "icmp_seq");
    const long sequence = number && number[8] ? (uint16_t)strtol(number + 9, NULL, 10) : 0;
    size_t *overdue = &converter->overdue[sequence % PACKETS_IN_FLIGHT];
    const int ahead = converter->sequence < 0 ? 1 : (int16_t)(sequence - converter->sequence);
    if (ahead > 1 && sequence > 1)
        return fail_input(error,
                          "icmp_seq jumps to %ld on line %zu, so lost packets have no line; record "
                          "them with ping -D -O",
                          sequence, line);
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
    const char *const rest[] = {is_reply ? "1" : "0", converter->host, is_overdue ? "yes" : ""};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        cell_append(cells, rest[i], strlen(rest[i]));
    return rows_store(converter->source, line, 1 + COUNT_OF(rest), error);
}

/* The first that suits a file is used. */
static const struct Format {
    const char *pattern;
    bool (*add)(Converter *converter, size_t line, Error *error);
    double share;      /* it suits a file if more than this share of the first lines match */
    const char *names; /* of the columns, if they are known */
    bool lists_changes;
    const char *also_up;
    size_t overdue;
} FORMATS[] = {
    /* Nagios, Icinga and Naemon. A service with a warning still answers. */
    {"^\\[(?<time>[^]]+)\\] (?:CURRENT |INITIAL )?(?:HOST|SERVICE) (?:ALERT|STATE): (?<host>[^;]*);"
     "(?:(?<service>[^;]*);)?(?<state>UP|DOWN|UNREACHABLE|OK|WARNING|CRITICAL);(?:SOFT|HARD);",
     add_groups, 0, "time host service state", .lists_changes = true, .also_up = "warning"},
    /* Ping, as Linux, macOS and Windows word it. */
    {"^(?:" TIME
     "[]: -]+(?:\\d+ bytes from|(?<overdue>no answer yet|Request timeout for)|Reply from|"
     "(?:From \\S+ .*)?icmp_seq|(?i:request timed out|general failure|destination \\w+ "
     "unreachable))"
     "|(?:.{0,50} )?(?:PING|Pinging) (?<host>\\S+) .*bytes)",
     add_ping, 0.1, "time success host overdue", .overdue = 3},
    /* A time and then words, which are read as a table with no header. */
    {"^" TIME "[]:.]* +(?<words>.*)", add_words, 0.5, .names = NULL},
};

/* Words could as well be a row of a table, so they must hold a state and no delimiter. */
static bool is_convincing(const GMatchInfo *match)
{
    size_t length = 0;
    const char *rest = group(match, "words", &length);
    if (!rest)
        return !group(match, "host", &length) || group(match, "state", &length);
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
                       is_convincing(match);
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
        return !fault ||
               fail_input(error, "the pattern takes too many steps on line %zu; simplify --pattern",
                          line->line);
    converter->match = match;
    return converter->add(converter, line->line, error);
}

/* Each first group of `finder` in the text, once. */
static GPtrArray *find_names(const char *finder, const char *text)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(finder, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (names->len < MOST_COLUMNS &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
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
        return fail_input(error, "--pattern is no regular expression: %s; correct it",
                          fault->message);
    *source = (RowSource){.lists_changes = format->lists_changes,
                          .also_up = format->also_up,
                          .overdue = format->overdue};
    rows_begin_storing(source);
    if (pattern || format->names)
        source->names = pattern ? find_names("\\(\\?P?[<'](\\w+)[>']", pattern)
                                : find_names("(\\w+)", format->names);
    if (pattern && source->names->len == 0)
        return fail_input(error,
                          "--pattern '%.200s' names no group; write groups such as (?<time>.*) and "
                          "(?<state>up|down)",
                          pattern);
    Converter converter = {.add = format->add, .source = source, .regex = regex, .sequence = -1};
    return lines.each(&lines, on_line, &converter, error) &&
           (source->stored->len > 0 ||
            fail_input(error, "no line matches --pattern '%.200s'; check it against the file",
                       format->pattern));
}
