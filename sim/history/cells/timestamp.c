/*
 * There is no list of formats. A cell is taken apart into numbers, words and punctuation, in any
 * order, and the date is put together at the end. In "Tue 14 Jan 2025 9:05 pm +01:00", "Tue" is
 * filler, "Jan" the month, "9:05" a time by its colon, "pm" adds 12 hours and "+01:00" is the
 * offset. That leaves 14 and 2025, and the four digits are the year.
 */
#include "sim/history/cells/cells.h"

#include <math.h>
#include <string.h>

/* Day numbers: a spreadsheet's count from 1900, and GLib's from the year 1. */
enum { SERIAL_OF_1970 = 25569, SERIAL_OF_2100 = 73051, JULIAN_OF_1970 = 719163 };

/* English, German, French and Spanish. */
static const char *const MONTHS[] = {
    "jan january januar janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär mrz märz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
};

static const char FILLERS[] =
    "t at of st nd rd th de um uhr à – 年 月 日 mon monday tue tues tuesday "
    "wed wednesday thu thur thurs thursday fri friday sat saturday sun sunday";

/* What has been found so far, in whatever order it came. */
typedef struct {
    int64_t numbers[3]; /* of the date */
    size_t digits[3];
    size_t count;
    int month; /* if it was named */
    bool has_dash, has_meridiem, has_offset;
    Timestamp *stamp;
} Parts;

static bool set_time(Timestamp *stamp, int64_t hour, int64_t minute, double second)
{
    if (stamp->has_time || hour > 24 || minute > 59 || second >= 61)
        return false;
    stamp->has_time = true;
    stamp->second = (double)(hour * 3600 + minute * 60) + second;
    return hour < 24 || (minute == 0 && second < 1);
}

static bool take_time(Cursor *cursor, int64_t hour, char separator, Timestamp *stamp)
{
    int64_t minute = 0;
    int64_t second = 0;
    if (cursor_digits(cursor, &minute) == 0)
        return false;
    const bool has_seconds = cursor_take(cursor, separator);
    const bool ok = !has_seconds || cursor_digits(cursor, &second) > 0;
    return ok && set_time(stamp, hour, minute,
                          (double)second + (has_seconds ? cursor_fraction(cursor) : 0));
}

static bool has_whole_date(const Parts *parts)
{
    return parts->count + (parts->month > 0) >= 3;
}

static bool take_number(Cursor *cursor, Parts *parts)
{
    int64_t number = 0;
    const size_t digits = cursor_digits(cursor, &number);
    if (digits <= 2 && cursor_take(cursor, ':'))
        return take_time(cursor, number, ':', parts->stamp);
    Cursor ahead = {cursor->at + (*cursor->at == ' ')};
    if (digits <= 2 && g_ascii_isalpha(*ahead.at) && cell_in(cursor_word(&ahead).text, "am pm"))
        return set_time(parts->stamp, number, 0, 0);
    if (has_whole_date(parts)) {
        if (digits <= 2 && (cursor_take(cursor, '.') || cursor_take(cursor, 'h')))
            return take_time(cursor, number, '.', parts->stamp);
        if (digits != 4 && digits != 6)
            return false;
        number *= digits == 4 ? 100 : 1;
        const double second = (double)(number % 100) + cursor_fraction(cursor);
        return set_time(parts->stamp, number / 10000, number / 100 % 100, second);
    }
    if (parts->count == 0 && (digits == 8 || digits == 12 || digits == 14)) {
        /* 20250114. A time that is joined on, 0905 or 090500, is taken next. */
        for (size_t left = digits; left > 8; left--, cursor->at--)
            number /= 10;
        memcpy(parts->numbers, (int64_t[]){number / 10000, number / 100 % 100, number % 100},
               sizeof parts->numbers);
        parts->digits[0] = 4;
        parts->count = 3;
        return true;
    }
    parts->numbers[parts->count] = number;
    parts->digits[parts->count++] = digits;
    cursor_take(cursor, ':'); /* as in a web server's 14/Jan/2025:09:05:00 */
    return digits <= 2 || digits == 4;
}

static bool take_offset(Cursor *cursor, Parts *parts)
{
    const int64_t sign = *cursor->at++ == '-' ? -1 : 1;
    int64_t hours = 0;
    int64_t minutes = 0;
    const size_t digits = cursor_digits(cursor, &hours);
    if (digits > 2) {
        minutes = hours % 100;
        hours /= 100;
    } else if (cursor_take(cursor, ':') && cursor_digits(cursor, &minutes) != 2) {
        return false;
    }
    if (digits > 4 || hours > 14 || minutes > 59)
        return false;
    const int64_t offset = sign * (hours * 3600 + minutes * 60);
    /* Go repeats the offset where a zone has no abbreviation: -0300 -03. */
    if (parts->has_offset && offset != parts->stamp->zone.offset)
        return false;
    parts->stamp->zone = (Zone){.offset = offset, .is_known = true};
    parts->has_offset = true;
    return true;
}

static bool set_meridiem(Parts *parts, bool is_afternoon)
{
    Timestamp *stamp = parts->stamp;
    if (!stamp->has_time || parts->has_meridiem)
        return false;
    parts->has_meridiem = true;
    if (stamp->second >= 13 * 3600)
        return is_afternoon;
    stamp->second = fmod(stamp->second, 12 * 3600) + (is_afternoon ? 12 * 3600 : 0);
    return true;
}

/* Takes a name of the database, such as America/Port-au-Prince, which began at `start`. */
static bool take_zone_name(Cursor *cursor, const char *start, Timestamp *stamp)
{
    const char *end = cursor->at;
    while (g_ascii_isalnum(*end) || (*end && strchr("/_+-", *end)))
        end++;
    Zone zone;
    if (!zone_of_name(start, (size_t)(end - start), &zone))
        return false;
    if (!stamp->zone.is_known)
        stamp->zone = zone;
    cursor->at = end;
    return true;
}

/* A few capitals after a date and a time are taken for a zone, known or not. */
static bool may_be_abbreviation(const char *letters, size_t length, const Parts *parts)
{
    return length >= 2 && length < sizeof parts->stamp->zone.abbreviation &&
           g_ascii_isupper(letters[0]) && g_ascii_isupper(letters[length - 1]) &&
           (parts->count > 0 || letters[length - 1] == 'T');
}

static bool take_word(Cursor *cursor, Parts *parts)
{
    Timestamp *stamp = parts->stamp;
    const char *start = cursor->at;
    const Word word = cursor_word(cursor);
    if (word_in(&word, "am pm") || (word_in(&word, "a p") && cursor_take(cursor, '.') &&
                                    (cursor_take(cursor, 'm') || cursor_take(cursor, 'M'))))
        return set_meridiem(parts, word.text[0] == 'p');
    const bool may_be_zone = stamp->has_time && word.text[0];
    if (may_be_zone && (g_ascii_isdigit(*cursor->at) || *cursor->at == '/') &&
        take_zone_name(cursor, start, stamp))
        return true;
    const Zone zone = may_be_zone ? zone_of_abbreviation(&word) : (Zone){0};
    if (!zone.is_known) {
        for (size_t i = 0; i < COUNT_OF(MONTHS) && parts->month == 0 && parts->count < 3; i++) {
            if (word_in(&word, MONTHS[i])) {
                parts->month = (int)i + 1;
                return true;
            }
        }
        if (word_in(&word, FILLERS) || (may_be_zone && take_zone_name(cursor, start, stamp)))
            return true;
        if (!may_be_zone || !may_be_abbreviation(start, strlen(word.text), parts))
            return false;
    }
    if (!parts->has_offset)
        stamp->zone = zone;
    return true;
}

/* A sign after the time, but not the dash in "09:05 14-01-2025". */
static bool at_offset(const Cursor *cursor, const Parts *parts)
{
    const char c = *cursor->at;
    return (c == '+' || c == '-') && parts->stamp->has_time && g_ascii_isdigit(cursor->at[1]) &&
           (parts->count == 0 || has_whole_date(parts) || c == '+' || cursor->at[-1] == ' ');
}

static bool take_part(Cursor *cursor, Parts *parts)
{
    const char c = *cursor->at;
    if (g_ascii_isdigit(c))
        return take_number(cursor, parts);
    if (at_offset(cursor, parts))
        return take_offset(cursor, parts);
    if ((c == '(' || c == '[') && parts->has_offset) { /* the name of the zone just given */
        cursor->at += strlen(cursor->at);
        return true;
    }
    if (c == '-' || (c == 'T' && g_ascii_isdigit(cursor->at[1])) || strchr("/.,_@()[]", c)) {
        parts->has_dash |= c == '-';
        cursor->at++;
        return true;
    }
    return cursor_skip_spaces(cursor) || take_word(cursor, parts);
}

static int64_t full_year(const Parts *parts, size_t index)
{
    const int64_t year = parts->numbers[index];
    return parts->digits[index] != 2 ? year : year + (year < 70 ? 2000 : 1900);
}

static bool set_day(Timestamp *stamp, int64_t year, int64_t month, int64_t day)
{
    if (year < 1900 || year > 2999 || month > 12 || day > 31 ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return false;
    GDate date = {0};
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    stamp->day = (int64_t)g_date_get_julian(&date) - JULIAN_OF_1970;
    return true;
}

static bool resolve_date(const Parts *parts, Convention order)
{
    Timestamp *stamp = parts->stamp;
    const int64_t *n = parts->numbers;
    if (parts->count == 0 && parts->month == 0)
        return stamp->has_time;
    stamp->has_date = true;
    if (parts->count != (parts->month > 0 ? 2 : 3))
        return false;
    if (parts->month > 0 && parts->digits[0] == 4)
        return set_day(stamp, n[0], parts->month, n[1]);
    if (parts->month > 0)
        return set_day(stamp, full_year(parts, 1), parts->month, n[0]);
    if (parts->digits[0] == 4)
        return set_day(stamp, n[0], n[1], n[2]);
    stamp->has_short_year = parts->digits[2] != 4;
    if (order == YEAR_FIRST)
        return stamp->has_short_year && set_day(stamp, full_year(parts, 0), n[1], n[2]);
    if (parts->has_dash && stamp->has_short_year &&
        order == CONVENTION_UNKNOWN) /* 25-01-14 may as well start with its year */
        return false;
    if (n[0] > 12 || n[1] > 12) {
        order = n[0] > 12 ? DAY_FIRST : MONTH_FIRST;
        stamp->shows = order;
    } else if (n[0] != n[1]) {
        stamp->shows = EITHER_ORDER;
    }
    const size_t month = order == MONTH_FIRST ? 0 : 1;
    return set_day(stamp, full_year(parts, 2), n[month], n[1 - month]);
}

/* A number alone: its size tells days from seconds, milliseconds, microseconds and nanoseconds. */
static bool read_count(Cursor cursor, Timestamp *stamp)
{
    int64_t whole = 0;
    const size_t digits = cursor_digits(&cursor, &whole);
    if (digits == 18 && g_ascii_isdigit(*cursor.at)) /* tens of nanoseconds still fit */
        cursor.at++;
    const double fraction = cursor_fraction(&cursor);
    if (*cursor.at)
        return false;
    if (whole > SERIAL_OF_1970 && whole < SERIAL_OF_2100) {
        *stamp = (Timestamp){.day = whole - SERIAL_OF_1970,
                             .second = round(fraction * SECONDS_PER_DAY),
                             .is_serial = true};
    } else if (digits == 9 || digits == 10 || digits == 13 || digits == 16 || digits == 18) {
        int64_t per_second = 1;
        for (size_t i = 10; i < digits; i++)
            per_second *= 10;
        const int64_t seconds = whole / per_second;
        *stamp = (Timestamp){.day = seconds / SECONDS_PER_DAY, .zone.is_known = true};
        stamp->second = (double)(seconds % SECONDS_PER_DAY) +
                        ((double)(whole % per_second) + fraction) / (double)per_second;
    } else {
        return false;
    }
    stamp->has_date = stamp->has_time = true;
    return true;
}

bool timestamp_parse(const char *cell, Convention order, Timestamp *timestamp)
{
    *timestamp = (Timestamp){0};
    Cursor cursor = {cell};
    if (read_count(cursor, timestamp))
        return true;
    Parts parts = {.stamp = timestamp};
    while (*cursor.at)
        if (!take_part(&cursor, &parts))
            return false;
    return resolve_date(&parts, order);
}

bool timestamp_parse_zone(const char *cell, Zone *zone)
{
    g_autofree char *time = g_strconcat("00:00 ", cell, NULL);
    Timestamp stamp;
    const bool ok = timestamp_parse(time, DAY_FIRST, &stamp) && stamp.zone.is_known;
    *zone = stamp.zone;
    return ok;
}

/* IST is India's, but Ireland's beside GMT and Israel's beside IDT. */
static int64_t offset_of(const Timestamp *stamp, const Zone *other, bool is_second)
{
    if (strcmp(stamp->zone.abbreviation, "ist") == 0 && cell_in(other->abbreviation, "gmt idt"))
        return other->offset == 0 ? SECONDS_PER_HOUR : 2 * SECONDS_PER_HOUR;
    return zone_offset(&stamp->zone, stamp->day * SECONDS_PER_DAY + (int64_t)stamp->second,
                       is_second);
}

bool timestamp_are_comparable(const Timestamp *start, const Timestamp *end)
{
    const Timestamp *zoned = start->zone.is_known ? start : end;
    const Timestamp *other = start->zone.is_known ? end : start;
    if (!zoned->zone.is_known)
        return strcmp(start->zone.abbreviation, end->zone.abbreviation) == 0;
    return other->zone.is_known ||
           (!*other->zone.abbreviation && offset_of(zoned, &other->zone, false) == 0);
}

double timestamp_between(const Timestamp *start, const Timestamp *end)
{
    const int64_t shift = offset_of(end, &start->zone, false) - offset_of(start, &end->zone, false);
    return (double)((end->day - start->day) * SECONDS_PER_DAY - shift) +
           round((end->second - start->second) * 1e9) / 1e9;
}

int64_t timestamp_fold(const Timestamp *stamp)
{
    return stamp->zone.rules
               ? offset_of(stamp, &stamp->zone, false) - offset_of(stamp, &stamp->zone, true)
               : 0;
}
