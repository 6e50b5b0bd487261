/* Two things that a cell may not tell on its own: 01/02/2025, and 1,200. */
#ifndef SIM_HISTORY_CONVENTION_H
#define SIM_HISTORY_CONVENTION_H

/* Bits, so that what a column's cells show can be or-ed together. */
typedef enum {
    CONVENTION_UNKNOWN = 0,
    DAY_FIRST = 1,
    MONTH_FIRST = 2,
    EITHER_ORDER = 4, /* a cell reads differently under the two */
    DECIMAL_POINT = 8,
    DECIMAL_COMMA = 16,
    EITHER_MARK = 32,
    YEAR_FIRST = 64, /* only ever given, never shown */
} Convention;

#endif
