/* Lengths of time: 90, 1,5, 1h30m, 25 min, 1:30:00, "1 day, 1:30:00", PT90M. */
#ifndef SIM_HISTORY_CELLS_DURATION_H
#define SIM_HISTORY_CELLS_DURATION_H

#include "sim/history/cells/convention.h"
#include "sim/history/cells/cursor.h"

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

#endif
