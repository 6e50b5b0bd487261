/*
 * A line's time becomes its first cell, and each word after it another. A line from `ping` becomes
 * its time, its state and the host of the last "PING" line.
 *
 *     2025-04-03 10:00:00 api is down             2025-04-03 10:00:00 | api | is | down
 *     [1743674400.1] no answer yet for icmp_seq=7   1743674400.1 | down | a.example
 */
#include "sim/history/log_rows.h"

#include "sim/history/csv_rows.h"
#include "sim/history/states.h"
#include "sim/history/timestamp.h"

#include <string.h>

enum { MOST_TIME_WORDS = 7, MOST_WORDS = 32 };

typedef struct {
    RowReader *reader;
    void *context;
    bool has_begun;
    int64_t sequence; /* ping's highest so far, or 0 */
    GString *host, *cells;
    Row row;
    uint32_t ends[MOST_WORDS];
} Log;

/* Without the punctuation that logs put around a field. */
static Span unwrap(Span span)
{
    while (span.length > 0 && strchr("[ ", *span.start))
        span = (Span){span.start + 1, span.length - 1};
    while (span.length > 0 && strchr("]:.! ", span.start[span.length - 1]))
        span.length--;
    return span;
}

static Span take_word(Cursor *cursor)
{
    cursor_skip_spaces(cursor);
    const char *start = cursor->at;
    while (cursor->at < cursor->end && *cursor->at != ' ')
        cursor->at++;
    return unwrap((Span){start, (size_t)(cursor->at - start)});
}

/* The fewest words that give a date and a time, with any "pm" or zone. Empty if there are none. */
static Span take_time(Cursor *cursor)
{
    const char *start = cursor->at;
    Span time = {"", 0};
    Cursor ahead = *cursor;
    for (int i = 0; i < MOST_TIME_WORDS && ahead.at < ahead.end; i++) {
        const Span word = take_word(&ahead);
        const Span longer = unwrap((Span){start, (size_t)(ahead.at - start)});
        Timestamp stamp;
        const bool is_time = timestamp_parse(longer, DAY_FIRST, &stamp) && stamp.has_date &&
                             stamp.has_time && !stamp.is_serial;
        if (time.length > 0 && !(is_time && (stamp.has_zone || span_in(word, "am pm"))))
            break;
        if (is_time) {
            time = longer;
            *cursor = ahead;
        }
        if (is_time && stamp.has_zone)
            break;
    }
    return time;
}

/* What follows the phrase, or NULL. */
static const char *find(Cursor text, const char *phrase)
{
    const Span wanted = span_of(phrase);
    for (const char *at = text.at; wanted.length <= (size_t)(text.end - at); at++)
        if (ascii_lower(*at) == *phrase && span_equal((Span){at, wanted.length}, wanted))
            return at + wanted.length;
    return NULL;
}

/* As Linux, macOS and Windows word it. NULL if the line is not from `ping`. */
static const char *ping_state(Cursor text)
{
    if (find(text, "ttl="))
        return "up";
    const bool is_lost = find(text, "icmp_seq") || find(text, "request timed out") ||
                         find(text, "destination host unreachable") ||
                         find(text, "destination net unreachable") || find(text, "general failure");
    return is_lost ? "down" : NULL;
}

static bool is_log_line(Span line)
{
    Cursor rest = cursor_of(line);
    const Span time = take_time(&rest);
    if (time.length == 0 || rest.at[-1] == ',' || memchr(line.start, '\t', line.length) ||
        find(rest, ",") || find(rest, ";") || find(rest, "|"))
        return false;
    bool has_state = ping_state(rest) != NULL;
    while (!has_state && rest.at < rest.end) {
        const Span word = take_word(&rest);
        has_state = word.length > 0 && (state_of(word, IN_FLAGS) != STATE_UNKNOWN ||
                                        state_of(word, IN_HTTP) != STATE_UNKNOWN);
    }
    return has_state;
}

bool log_rows_suit(const Preview *lines)
{
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        count += is_log_line(row_cell(&lines->rows[i], 0));
    return count * 2 > lines->count;
}

static void add_cell(Log *log, Span cell)
{
    if (cell.length == 0 || log->row.extent == MOST_WORDS)
        return;
    g_string_append_len(log->cells, cell.start, (gssize)cell.length);
    log->ends[log->row.extent++] = (uint32_t)log->cells->len;
    log->row.width++;
}

/* Without -O, Linux's ping prints nothing for a lost packet, and the outage would go unseen. */
static bool check_sequence(Log *log, Cursor text, Error *error)
{
    int64_t number = 0;
    text.at = find(text, "icmp_seq");
    if (!text.at || !(cursor_take(&text, '=') || cursor_take(&text, ' ')) ||
        cursor_digits(&text, &number) == 0)
        return true;
    if (log->sequence > 0 && number > log->sequence + 1)
        return fail_input(error,
                          "icmp_seq jumps to %lld on line %zu, so lost packets have no line; "
                          "record them with ping -D -O",
                          (long long)number, log->row.line);
    if (number > log->sequence || number == 0) /* it wraps around to 0 */
        log->sequence = number;
    return true;
}

static bool on_line(void *context, const Row *line, Error *error)
{
    Log *log = context;
    Cursor rest = cursor_of(row_cell(line, 0));
    const Span time = take_time(&rest);
    Cursor banner = rest;
    const Span first = take_word(&banner);
    if (first.length == 4 && memcmp(first.start, "PING", 4) == 0 && find(banner, "bytes")) {
        const Span host = take_word(&banner);
        g_string_truncate(log->host, 0);
        g_string_append_len(log->host, host.start, (gssize)host.length);
        log->sequence = 0;
        return true;
    }
    log->has_begun |= time.length > 0;
    if (!log->has_begun)
        return true;
    g_string_truncate(log->cells, 0);
    log->row = (Row){.line = line->line, .ends = log->ends};
    add_cell(log, time.length > 0 ? time : row_cell(line, 0));
    const char *state = ping_state(rest);
    if (state) {
        if (!check_sequence(log, rest, error))
            return false;
        add_cell(log, span_of(state));
        add_cell(log, (Span){log->host->str, log->host->len});
    }
    while (!state && time.length > 0 && rest.at < rest.end)
        add_cell(log, take_word(&rest));
    log->row.text = log->cells->str;
    return log->reader(log->context, &log->row, error);
}

bool log_rows_each(const RowSource *source, RowReader *reader, void *context, Error *error)
{
    Log log = {
        .reader = reader, .context = context, .host = g_string_new(""), .cells = g_string_new("")};
    const bool ok = csv_rows_each(source, on_line, &log, error);
    g_string_free(log.cells, true);
    g_string_free(log.host, true);
    return ok;
}
