#include "sim/history/cells/cells.h"

#include <string.h>

#define NO_ERROR "null none nil na n/a nan \\n - 0 false no ok up success"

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

static State state_of_number(const char *cell, Notation notation)
{
    Cursor cursor = {cell};
    int64_t number = 0;
    cursor_digits(&cursor, &number);
    if (cursor_fraction(&cursor) > 0)
        return STATE_UNKNOWN;
    if (notation == IN_FLAGS && !*cursor.at && number <= 1)
        return number == 1 ? STATE_UP : STATE_DOWN;
    const bool is_status = !*cursor.at || (number > 0 && *cursor.at == ' ');
    return notation == IN_HTTP && is_status ? state_of_status(number) : STATE_UNKNOWN;
}

State state_of(const char *cell, Notation notation)
{
    if (notation == IN_ERRORS)
        return !*cell || cell_in(cell, NO_ERROR) ? STATE_UP : STATE_DOWN;
    if (g_ascii_isdigit(*cell))
        return state_of_number(cell, notation);
    Word sentence = {0}; /* "Failed." */
    if (g_str_has_suffix(cell, ".") && cell[1] && strlen(cell) < sizeof sentence.text)
        cell = memcpy(sentence.text, cell, strlen(cell) - 1);
    if (cell_in(cell, "up ok success successful succeeded online pass passed passing alive healthy "
                      "reachable available operational connected good"))
        return STATE_UP;
    if (cell_in(cell, "down fail failed failure failing offline error timeout timed_out dead "
                      "unhealthy unreachable unavailable critical problem disconnected lost ko "
                      "nok not_ok bad"))
        return STATE_DOWN;
    if (notation == IN_FLAGS && cell_in(cell, "true yes t y"))
        return STATE_UP;
    if (notation == IN_FLAGS && cell_in(cell, "false no f n"))
        return STATE_DOWN;
    if (cell_in(cell, "paused started resumed maintenance"))
        return STATE_PAUSED;
    if (!*cell || cell_in(cell, "na n/a #n/a nan null none nil \\n - unknown"))
        return notation == IN_HTTP ? STATE_DOWN : STATE_BLANK;
    return STATE_UNKNOWN;
}

bool state_is_no_outage(const char *cell)
{
    return cell_in(cell, "up ok online operational available paused started");
}
