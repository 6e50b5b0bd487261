/* The Gregorian calendar, and the words found in dates. */
#ifndef SIM_HISTORY_CALENDAR_H
#define SIM_HISTORY_CALENDAR_H

#include "sim/history/cursor.h"

/* Days from 1970-01-01. False if there is no such date in the years 1900 to 2999. */
bool calendar_day(int64_t year, int64_t month, int64_t day, int64_t *days);

/* 1 to 12, or 0 if the word names no month. */
int calendar_month(const Word *word);

/* Seconds east of UTC. False if the word is no zone's abbreviation. */
bool calendar_zone(const Word *word, int64_t *offset);

/* Weekdays, "at", "th" and the like. */
bool calendar_is_filler(const Word *word);

#endif
