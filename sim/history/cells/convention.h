/* Units of time, and two things that a cell may not tell on its own: 01/02/2025, and 1,200. */
#ifndef SIM_HISTORY_CELLS_CONVENTION_H
#define SIM_HISTORY_CELLS_CONVENTION_H

enum { SECONDS_PER_MINUTE = 60, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };

/* Bits, so that what a column's cells show can be or-ed together. */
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

#endif
