#include "sim/history/states.h"

static State state_of_status(int64_t status)
{
    /* Only statuses that servers and proxies send, so that few latencies pass for one. */
    static const struct {
        int first, last;
    } RANGES[] = {{0, 0},     {200, 208}, {300, 308}, {400, 431}, {444, 444},
                  {451, 451}, {499, 511}, {520, 530}, {598, 599}};
    for (size_t i = 0; i < sizeof RANGES / sizeof *RANGES; i++)
        if (status >= RANGES[i].first && status <= RANGES[i].last)
            return status > 0 && status < 400 ? STATE_UP : STATE_DOWN;
    return STATE_UNKNOWN;
}

static State state_of_number(Span cell, Notation notation)
{
    Cursor cursor = cursor_of(cell);
    int64_t number = 0;
    cursor_digits(&cursor, &number);
    if ((cursor_take(&cursor, '.') || cursor_take(&cursor, ',')) && cursor_fraction(&cursor) > 0)
        return STATE_UNKNOWN;
    if (notation == IN_FLAGS && cursor.at == cursor.end && number <= 1)
        return number == 1 ? STATE_UP : STATE_DOWN;
    const bool is_status = cursor.at == cursor.end || (number > 0 && *cursor.at == ' ');
    return notation == IN_HTTP && is_status ? state_of_status(number) : STATE_UNKNOWN;
}

State state_of(Span cell, Notation notation)
{
    if (cell.length > 0 && is_digit(*cell.start))
        return state_of_number(cell, notation);
    cell.length -= cell.length > 1 && cell.start[cell.length - 1] == '.';
    if (span_in(cell, "up ok success successful succeeded online pass passed passing alive healthy "
                      "reachable available operational connected good"))
        return STATE_UP;
    if (span_in(cell, "down fail failed failure failing offline error timeout timed_out dead "
                      "unhealthy unreachable unavailable critical problem disconnected lost ko "
                      "nok not_ok bad"))
        return STATE_DOWN;
    if (notation == IN_FLAGS && span_in(cell, "true yes t y"))
        return STATE_UP;
    if (notation == IN_FLAGS && span_in(cell, "false no f n"))
        return STATE_DOWN;
    if (span_in(cell, "paused started resumed maintenance"))
        return STATE_PAUSED;
    if (cell.length == 0 || span_in(cell, "na n/a #n/a nan null none nil \\n - unknown"))
        return notation == IN_HTTP ? STATE_DOWN : STATE_BLANK;
    return STATE_UNKNOWN;
}

bool state_is_no_outage(Span cell)
{
    return span_in(cell, "up ok online operational available paused started");
}
