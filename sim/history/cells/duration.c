/*
 * A duration is a series of numbers with ever smaller units, which may end in a clock or a bare
 * number: "1 day, 2:30" is 86400 + 9000 s, and "1h30" is 3600 + 1800 s. Each number also reports
 * what it shows of the decimal mark: 1,5 shows a comma, 1,200.5 a point, and 1,200 could be either.
 */
#include "sim/history/cells/cells.h"

#include <math.h>

/* 0.416667 hours is 25 minutes: a duration within such a share of whole seconds is rounded. */
static const double TYPED_ERROR = 1e-5, ROUNDING_ERROR = 1e-9, MOST_SECONDS_ROUNDED = 0.005;

static const struct {
    double seconds;
    const char *name, *words;
} UNITS[] = {
    {60, "minutes", "m min mins minute minutes minuten minutos minuti mn 分 分钟"},
    {3600, "hours", "h hr hrs hour hours std stunde stunden heure heures hora horas 小时 時間"},
    {1, "seconds", "s sec secs second seconds sek sekunden secondes segundos 秒"},
    {86400, "days", "d day days tag tage jour jours día días dias 天"},
    {604800, "weeks", "w wk wks week weeks"},
    {1e-3, "milliseconds", "ms msec msecs milli millis millisecond milliseconds 毫秒"},
    {1e-6, "microseconds", "us µs μs usec micros microsecond microseconds"},
    {1e-9, "nanoseconds", "ns nsec nanos nanosecond nanoseconds"},
};

double unit_of_word(const Word *word)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (word_in(word, UNITS[i].words))
            return UNITS[i].seconds;
    return 0;
}

const char *unit_name(double seconds)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (UNITS[i].seconds == seconds)
            return UNITS[i].name;
    return "the given unit";
}

/* Takes a thousands mark and exactly three digits. Any blank counts as the mark ' '. */
static bool take_group(Cursor *cursor, char mark, double *value)
{
    Cursor ahead = *cursor;
    int64_t group = 0;
    if (!(mark == ' ' ? cursor_skip_spaces(&ahead) : cursor_take(&ahead, mark)) ||
        cursor_digits(&ahead, &group) != 3)
        return false;
    *cursor = ahead;
    *value = *value * 1000 + (double)group;
    return true;
}

static void take_thousands(Cursor *cursor, Convention decimal, double *value, unsigned *shows)
{
    const char mark = *cursor->at;
    Cursor ahead = *cursor;
    double grouped = *value;
    if (mark != '.' && mark != ',') {
        while (take_group(cursor, mark == '\'' ? '\'' : ' ', value))
            continue;
        return;
    }
    size_t groups = 0;
    while (take_group(&ahead, mark, &grouped))
        groups++;
    if (groups == 0)
        return;
    const bool is_plain = groups > 1 || cursor_at_fraction(&ahead);
    *shows |= !is_plain ? EITHER_MARK : mark == ',' ? DECIMAL_POINT : DECIMAL_COMMA;
    if (is_plain || (mark == ',') != (decimal == DECIMAL_COMMA)) {
        *cursor = ahead;
        *value = grouped;
    }
}

static bool take_number(Cursor *cursor, Convention decimal, double *value, unsigned *shows)
{
    int64_t whole = 0;
    const size_t digits = cursor_digits(cursor, &whole);
    if (digits == 0 && !cursor_at_fraction(cursor))
        return false;
    *value = (double)whole;
    unsigned clues = 0;
    if (whole > 0 && digits <= 3)
        take_thousands(cursor, decimal, value, &clues);
    if (cursor_at_fraction(cursor)) {
        if (clues != EITHER_MARK)
            clues |= *cursor->at == ',' ? DECIMAL_COMMA : DECIMAL_POINT;
        *value += cursor_fraction(cursor);
    }
    char *end = NULL;
    if (*cursor->at == 'e' || *cursor->at == 'E')
        *value *= pow(10, (double)g_ascii_strtoll(cursor->at + 1, &end, 10));
    cursor->at = end && end > cursor->at + 1 ? end : cursor->at;
    *shows |= clues;
    return (~clues & (DECIMAL_POINT | DECIMAL_COMMA)) != 0 && !g_ascii_isdigit(*cursor->at);
}

/* The rest of 1:30, 1:30:00.5 or 1:01:30:00, whose first number is `lead`. */
static bool take_clock(Cursor *cursor, double lead, double unit, bool after_days,
                       Duration *duration)
{
    int64_t parts[3] = {0};
    size_t count = 0;
    while (count < 3 && cursor_take(cursor, ':'))
        if (cursor_digits(cursor, &parts[count]) == 0 || parts[count++] > 59)
            return false;
    double seconds = lead;
    for (size_t i = 0; i < count; i++)
        seconds = seconds * (count == 3 && i == 0 ? 24 : 60) + (double)parts[i];
    seconds += cursor_fraction(cursor);
    duration->is_bare = count == 1 && !after_days;
    duration->seconds +=
        count == 1 && (after_days || unit >= SECONDS_PER_HOUR) ? seconds * 60 : seconds;
    return !*cursor->at;
}

static void skip_joiners(Cursor *cursor)
{
    cursor_take(cursor, '.');
    cursor_take(cursor, ',');
    cursor_skip_spaces(cursor);
    cursor->at += g_ascii_strncasecmp(cursor->at, "and", 3) == 0 ? 3 : 0;
    cursor_skip_spaces(cursor);
}

/* Numbers with ever smaller units, and perhaps a clock or a bare number at the end. */
static bool take_terms(Cursor *cursor, double unit, Convention decimal, Duration *duration)
{
    for (double previous = HUGE_VAL;;) {
        double value = 0;
        if (!take_number(cursor, decimal, &value, &duration->shows))
            return false;
        const bool is_first = isinf(previous);
        if (*cursor->at == ':')
            return value == floor(value) && !duration->shows && previous >= SECONDS_PER_DAY &&
                   take_clock(cursor, value, unit, !is_first, duration);
        cursor_skip_spaces(cursor);
        if (!*cursor->at) { /* 90, or 1h30 */
            duration->is_bare = is_first;
            duration->seconds += value * (is_first ? unit : previous / 60);
            return is_first || ((previous == 3600 || previous == 60) && value < 60);
        }
        const Word word = cursor_word(cursor);
        const double size = unit_of_word(&word);
        if (size == 0 || size >= previous)
            return false;
        duration->seconds += value * size;
        previous = size;
        skip_joiners(cursor);
        if (!*cursor->at)
            return true;
    }
}

/* ISO 8601, after its P. Months and years have no fixed length, so only zero of them will do. */
static bool take_period(Cursor *cursor, Duration *duration)
{
    bool in_time = false;
    do {
        in_time |= cursor_take(cursor, 'T') || cursor_take(cursor, 't');
        int64_t whole = 0;
        if (cursor_digits(cursor, &whole) == 0)
            return false;
        const double value = (double)whole + cursor_fraction(cursor);
        const Word letter = {{g_ascii_tolower(*cursor->at)}};
        if (!word_in(&letter, in_time ? "h m s" : "w d") && (value > 0 || !word_in(&letter, "y m")))
            return false;
        duration->seconds += value * unit_of_word(&letter);
    } while (*++cursor->at);
    return true;
}

bool duration_parse(const char *cell, double unit, Convention decimal, Duration *duration)
{
    *duration = (Duration){0};
    Cursor cursor = {cell};
    const bool negative = !cursor_take(&cursor, '+') && cursor_take(&cursor, '-');
    const bool ok = cursor_take(&cursor, 'P') || cursor_take(&cursor, 'p')
                        ? take_period(&cursor, duration)
                        : take_terms(&cursor, unit, decimal, duration);
    const double whole = round(duration->seconds);
    const double slack =
        duration->is_bare && unit >= SECONDS_PER_MINUTE ? TYPED_ERROR : ROUNDING_ERROR;
    if (fabs(duration->seconds - whole) < fmin(slack * whole, MOST_SECONDS_ROUNDED))
        duration->seconds = whole;
    if (negative)
        duration->seconds = -duration->seconds;
    return ok && isfinite(duration->seconds);
}
