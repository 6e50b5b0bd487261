/* What a cell may hold, and what a column's name says. Nothing here reads the locale. */
#ifndef SIM_HISTORY_CELLS_CELLS_H
#define SIM_HISTORY_CELLS_CELLS_H

#include "common/error.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Steps through a cell, which is trimmed UTF-8 with a terminator. */
typedef struct {
    const char *at;
} Cursor;

typedef struct {
    char text[24]; /* in lower case; a longer word is cut */
} Word;

static inline bool cursor_take(Cursor *cursor, char c)
{
    const bool found = *cursor->at == c;
    cursor->at += found;
    return found;
}

/* At a point or a comma that a digit follows. */
static inline bool cursor_at_fraction(const Cursor *cursor)
{
    return (*cursor->at == '.' || *cursor->at == ',') && g_ascii_isdigit(cursor->at[1]);
}

/* Passes over blanks, the no-break ones included. False if there were none. */
bool cursor_skip_spaces(Cursor *cursor);

/* Takes up to 18 digits, and returns how many. */
size_t cursor_digits(Cursor *cursor, int64_t *value);

/* Takes a decimal mark and every digit after it. 0 if there is none. */
double cursor_fraction(Cursor *cursor);

/* Takes letters, counting anything outside ASCII as one. The word is empty if there are none. */
Word cursor_word(Cursor *cursor);

/* Whether it is one of `words`, which have a space between them. */
bool word_in(const Word *word, const char *words);

/* Whether the whole cell is one of them, in any letter case. _ stands for a space. */
bool cell_in(const char *cell, const char *words);

/* Empty, or a way of saying so: NA, null, \N, ongoing... */
bool cell_is_missing(const char *cell);

/*
 * Appends bytes as a cell, with its terminator. Invalid bytes become U+FFFD. Blanks around it go,
 * as do the ' and ="..." with which spreadsheets keep a value as text.
 */
void cell_append(GString *out, const char *bytes, size_t length);

/* What the user typed, without blanks around it. It lasts as long as the program. */
const char *cell_of_option(const char *text);

enum { SECONDS_PER_MINUTE = 60, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };

/* What 01/02/2025 and 1,200 may not tell. Bits, so that a column's cells can be or-ed together. */
typedef enum {
    CONVENTION_UNKNOWN = 0,
    DAY_FIRST = 1,
    MONTH_FIRST = 2,
    EITHER_ORDER = 4, /* a cell reads differently under the two */
    DECIMAL_POINT = 8,
    DECIMAL_COMMA = 16,
    EITHER_MARK = 32,
    YEAR_FIRST = 64, /* comes only from --date-order, never from a cell */
} Convention;

/* Lengths of time: 90, 1,5, 1h30m, 25 min, 1:30:00, "1 day, 1:30:00", PT90M. */
typedef struct {
    double seconds; /* finite, and negative after a minus sign */
    bool is_bare;   /* 90 or 1:30, which only `unit` gives a meaning */
    unsigned shows; /* Convention bits */
} Duration;

/*
 * False if the cell is no duration. `unit` is the seconds in a bare 1, and makes 1:30 hours and
 * minutes if it is an hour or more. `decimal` decides 1,200 and 1.200; the default is a point.
 */
bool duration_parse(const char *cell, double unit, Convention decimal, Duration *duration);

/* The seconds in "min", "hours"..., or 0 if the word is no unit. */
double unit_of_word(const Word *word);

/* "minutes" for 60. */
const char *unit_name(double seconds);

/* {0} for a time that names none. Offsets are seconds east of UTC. Use one thread at a time. */
typedef struct {
    GTimeZone *rules;     /* if it was named, as Europe/Paris or ET */
    int64_t offset;       /* otherwise */
    char abbreviation[6]; /* in lower case, if one was all that was written */
    bool is_known;        /* false for an abbreviation whose offset is not */
} Zone;

/* "Europe/Dublin". False if the system's database has no such zone. */
bool zone_of_name(const char *name, size_t length, Zone *zone);

/* "cest" or "et". An unknown one is stored all the same, since it cancels out against itself. */
Zone zone_of_abbreviation(const Word *word);

/*
 * The offset when the zone's clocks show `wall` seconds from 1970. They show an hour twice when
 * they go back, and `is_second` picks one. A time that they skip takes the offset before.
 */
int64_t zone_offset(const Zone *zone, int64_t wall, bool is_second);

/* Dates and times of day: ISO 8601, epoch numbers, month names, 12-hour clocks, either order. */
typedef struct {
    int64_t day;   /* from 1970-01-01, as written */
    double second; /* of that day, as written */
    Zone zone;
    bool has_date, has_time;
    bool is_serial;      /* a spreadsheet's count of days, which any number near 45000 looks like */
    bool has_short_year; /* and only numbers, so the year might be the first of them */
    unsigned shows;      /* Convention bits */
} Timestamp;

/* False if the cell is no date or time. `order` decides 01/02/2025; the default is day first. */
bool timestamp_parse(const char *cell, Convention order, Timestamp *timestamp);

/* A zone alone, in any form that may follow a time: Europe/Paris, CET, ET, UTC+2. */
bool timestamp_parse_zone(const char *cell, Zone *zone);

/* False if one has a zone that the other may not share, and no offset relates them. */
bool timestamp_are_comparable(const Timestamp *start, const Timestamp *end);

/* Seconds from one to the other, to the nanosecond, taking the first pass of a repeated hour. */
double timestamp_between(const Timestamp *start, const Timestamp *end);

/* Seconds until its zone's clocks show this time again: 0, but for the hour that they repeat. */
int64_t timestamp_fold(const Timestamp *stamp);

/* What a monitor writes about a target: up, failed, true, 0, 503. */
typedef enum { STATE_UNKNOWN, STATE_UP, STATE_DOWN, STATE_PAUSED, STATE_BLANK } State;

/* Words are understood in every notation. 1 and 200 are states only in their own. */
typedef enum { IN_WORDS, IN_FLAGS, IN_HTTP, IN_ERRORS } Notation;

/*
 * As a flag, true is up. In HTTP, a status below 400 is up, and 0 or none at all is down. In a
 * column of errors, none is up and any other is down.
 */
State state_of(const char *cell, Notation notation);

/* In a list of outages, a monitor's word for a row that is none. "Success" may mean a repair. */
bool state_is_no_outage(const char *cell);

typedef enum { ROLE_DURATION, ROLE_START, ROLE_END, ROLES } Role;

/* How surely a name gives a role, or 0. For a start: "created", "opened", "since" and "start". */
enum { RANK_WEAK = 1, RANK_FAIR, RANK_STRONG, RANK_SURE };

/* Where a name has words of several topics, the later decides: 'host_status' is a status. */
typedef enum {
    TOPIC_NONE,
    TOPIC_ERROR,
    TOPIC_TARGET,
    TOPIC_TIME,
    TOPIC_ZONE,
    TOPIC_STATUS,
    TOPIC_UP,
    TOPIC_DOWN,
    TOPIC_DETAIL,
    TOPIC_KIND,
    TOPIC_SEVERITY,
    TOPICS
} Topic;

typedef struct {
    Topic topic;
    bool mentions[TOPICS];
    int rank[ROLES];
    bool is_decoy; /* updated_at, time to acknowledge, a count */
    bool is_id;    /* of the record itself: incident_id, but not service_id */
    double unit;   /* in seconds; 0 if it names none */
} Meaning;

Meaning name_meaning(const char *name);

#endif
