/*
 * The C library reads these files too, but only through the TZ variable of the whole process, and
 * one zone at a time. A file (RFC 8536) lists the moments when clocks changed, and ends with a rule
 * for the years after them:
 *
 *     CET-1CEST,M3.5.0,M10.5.0/3
 *
 * CET is an hour east of UTC until 02:00 on the last Sunday of March, and CEST an hour more until
 * 03:00 on the last Sunday of October.
 */
#include "sim/history/tzif.h"

#include "sim/history/calendar.h"
#include "sim/history/convention.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 44, TYPE_BYTES = 6, THURSDAY = 4, SECONDS_PER_MEAN_YEAR = 31556952 };

typedef struct {
    size_t changes, types, letters;
    const char *times, *indexes, *type_table, *names;
} Block;

Abbreviation abbreviation_of(Span letters)
{
    Abbreviation packed = 0;
    for (size_t i = 0; i < letters.length && i < sizeof packed; i++)
        packed = packed << 8 | (unsigned char)ascii_lower(letters.start[i]);
    return packed;
}

static uint64_t big_endian(const char *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

/* A file has its table twice: with times of 4 bytes, and then of 8. */
static bool take_block(Cursor *file, size_t time_size, Block *block)
{
    const size_t left = (size_t)(file->end - file->at);
    if (left < HEADER_BYTES || memcmp(file->at, "TZif", 4) != 0)
        return false;
    enum { UT_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, LETTERS, COUNTS };
    uint64_t n[COUNTS];
    for (size_t i = 0; i < COUNTS; i++)
        n[i] = big_endian(file->at + 20 + 4 * i, 4);
    const uint64_t size = HEADER_BYTES + n[CHANGES] * (time_size + 1) + n[TYPES] * TYPE_BYTES +
                          n[LETTERS] + n[LEAPS] * (time_size + 4) + n[STANDARD_FLAGS] + n[UT_FLAGS];
    if (size > left)
        return false;
    *block = (Block){.changes = n[CHANGES], .types = n[TYPES], .letters = n[LETTERS]};
    block->times = file->at + HEADER_BYTES;
    block->indexes = block->times + block->changes * time_size;
    block->type_table = block->indexes + block->changes;
    block->names = block->type_table + block->types * TYPE_BYTES;
    file->at += size;
    return true;
}

static bool read_period(const Block *block, size_t index, Period *period)
{
    const size_t type = index > 0 ? (unsigned char)block->indexes[index - 1] : 0;
    if (type >= block->types)
        return false;
    const char *entry = block->type_table + type * TYPE_BYTES;
    const size_t name = (unsigned char)entry[TYPE_BYTES - 1];
    if (name >= block->letters)
        return false;
    const Span letters = {block->names + name, strnlen(block->names + name, block->letters - name)};
    *period = (Period){
        .until =
            index < block->changes ? (int64_t)big_endian(block->times + 8 * index, 8) : INT64_MAX,
        .offset = (int32_t)big_endian(entry, 4),
        .abbreviation = abbreviation_of(letters),
    };
    return llabs(period->offset) < SECONDS_PER_DAY;
}

/* [-]h[:mm[:ss]], in seconds. */
static int64_t take_clock(Cursor *rule)
{
    const int64_t sign = cursor_take(rule, '-') ? -1 : 1;
    int64_t seconds = 0;
    int64_t unit = SECONDS_PER_HOUR;
    do {
        int64_t number = 0;
        seconds += cursor_digits(rule, &number) <= 3 ? number * unit : 0;
        unit /= 60;
    } while (cursor_take(rule, ':'));
    return sign * seconds;
}

/* "CET-1" or "<-03>3". The rule counts westwards. */
static Period take_period(Cursor *rule, int64_t usual_offset)
{
    Period period = {.offset = usual_offset};
    if (cursor_take(rule, '<')) {
        while (rule->at < rule->end && !cursor_take(rule, '>'))
            rule->at++;
    } else {
        const Word word = cursor_word(rule);
        period.abbreviation = abbreviation_of(span_of(word.text));
    }
    if (cursor_peek(rule, 0) != ',')
        period.offset = -take_clock(rule);
    return period;
}

static bool take_season_end(Cursor *rule, Season *season)
{
    const bool ok = cursor_take(rule, ',') && cursor_take(rule, 'M') &&
                    cursor_digits(rule, &season->month) > 0 && cursor_take(rule, '.') &&
                    cursor_digits(rule, &season->week) == 1 && cursor_take(rule, '.') &&
                    cursor_digits(rule, &season->weekday) == 1;
    season->second = cursor_take(rule, '/') ? take_clock(rule) : 2 * (int64_t)SECONDS_PER_HOUR;
    return ok && season->month >= 1 && season->month <= 12 &&
           llabs(season->period.offset) < SECONDS_PER_DAY;
}

static bool take_seasons(Cursor *rule, Season seasons[2])
{
    cursor_take(rule, '\n');
    seasons[0].period = take_period(rule, 0);
    seasons[1].period = take_period(rule, seasons[0].period.offset + SECONDS_PER_HOUR);
    return take_season_end(rule, &seasons[0]) && take_season_end(rule, &seasons[1]);
}

bool tzif_parse(ZoneRules *rules, Span file)
{
    *rules = (ZoneRules){0};
    Cursor cursor = cursor_of(file);
    Block block;
    bool ok = take_block(&cursor, 4, &block) && take_block(&cursor, 8, &block);
    if (ok && !(rules->periods = malloc((block.changes + 1) * sizeof *rules->periods)))
        return false;
    for (; ok && rules->count <= block.changes; rules->count++)
        ok = read_period(&block, rules->count, &rules->periods[rules->count]);
    if (!ok) {
        free(rules->periods);
        errno = EINVAL;
        return false;
    }
    if (take_seasons(&cursor, rules->seasons) && rules->count > 1)
        rules->count--;
    return true;
}

static int64_t season_end(const Season *season, int64_t year)
{
    int64_t first = 0;
    if (!calendar_day(year, season->month, 1, &first))
        return INT64_MAX;
    int64_t date = 1 + ((season->weekday - THURSDAY - first) % 7 + 7) % 7 + 7 * (season->week - 1);
    if (!calendar_day(year, season->month, date, &(int64_t){0}))
        date -= 7;
    return (first + date - 1) * SECONDS_PER_DAY + season->second - season->period.offset;
}

/* The season that is the next to end. */
static Period season_at(const Season seasons[2], int64_t moment)
{
    Period next = seasons[0].period;
    next.until = INT64_MAX;
    for (size_t i = 0; i < 2; i++) {
        int64_t year = 1970 + (moment - SECONDS_PER_DAY) / SECONDS_PER_MEAN_YEAR;
        int64_t end = season_end(&seasons[i], year);
        while (end <= moment)
            end = season_end(&seasons[i], ++year);
        if (end < next.until) {
            next = seasons[i].period;
            next.until = end;
        }
    }
    return next;
}

Period tzif_period_at(const ZoneRules *rules, int64_t moment)
{
    size_t low = 0;
    for (size_t high = rules->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (rules->periods[middle].until <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low < rules->count ? rules->periods[low] : season_at(rules->seasons, moment);
}
