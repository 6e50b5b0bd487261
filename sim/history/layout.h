/* Finds the header among the first rows, and what each column is named and holds. */
#ifndef SIM_HISTORY_LAYOUT_H
#define SIM_HISTORY_LAYOUT_H

#include "sim/history/cells/names.h"
#include "sim/history/cells/states.h"
#include "sim/history/history.h"
#include "sim/history/rows/rows.h"

/* The counts are of the cells in the first rows. One cell may count as several kinds. */
typedef struct {
    const char *name, *sample; /* either may be empty */
    char label[64];            /* 'Start time', or column 2 */
    Meaning meaning;
    size_t filled;
    size_t durations, spelled; /* spelled ones have their units */
    size_t numbers, wholes;    /* durations without a unit or a colon */
    double largest;            /* of the numbers */
    size_t stamps, dates, serials, zones;
    size_t clocks, late_clocks; /* times with no date; those from 6:00 on */
    size_t states[IN_HTTP + 1];
    size_t no_outages, downs; /* a monitor's words in a list of outages */
    bool is_sparse;           /* mostly empty */
} Column;

typedef struct {
    const RowSource *source;
    const HistoryOptions *options;
    GArray *preview;
    const Row *header;     /* NULL if none is among the rows */
    const Row *rows, *end; /* the preview's rows of data */
    Column *columns;
    size_t column_count;
    bool is_plain; /* no column has a name */
} Layout;

enum { MOST_LISTED = 4 };

typedef struct {
    size_t columns[MOST_LISTED];
    size_t count;
} ColumnList;

/* Does nothing if the list is full. */
static inline void column_list_add(ColumnList *list, size_t column)
{
    if (list->count < MOST_LISTED)
        list->columns[list->count++] = column;
}

/* Whether that many cells are at least half of those that are filled. */
static inline bool column_mostly(const Column *column, size_t count)
{
    return count > 0 && count * 2 >= column->filled;
}

static inline bool column_is_clock(const Column *column)
{
    return column_mostly(column, column->clocks);
}

/* Dates with no time of day. */
static inline bool column_is_date(const Column *column)
{
    return column->dates > 0 && column->dates >= column->stamps;
}

/* Dates, with or without a time of day. */
static inline bool column_is_dated(const Column *column)
{
    return column_mostly(column, column->stamps) && !column_is_clock(column);
}

/* Free it whatever the result. */
bool layout_find(Layout *layout, const RowSource *source, const HistoryOptions *options,
                 Error *error);
void layout_free(Layout *layout);

/* A header again, as in files that were joined, a rule of dashes, or a comment. */
bool layout_is_decoration(const Layout *layout, const Row *row);

/* Seconds from a cell of one row to a cell of another. NaN if either is no time. */
double layout_gap(const Row *from, size_t from_column, const Row *to, size_t to_column);

/* Whether a column's times are evenly spaced. Such rows are measurements, and not outages. */
bool layout_is_sampled(const Layout *layout);

/* By name, or by number from 1. `flag` is the option that asked for it. */
bool layout_column(const Layout *layout, const char *flag, const char *name, size_t *column,
                   Error *error);

/* The same for A+B+C, unless a column has that very name. */
bool layout_columns(const Layout *layout, const char *flag, const char *names, ColumnList *list,
                    Error *error);

/* Like fail_input, but puts the columns, with a sample of each, between the cause and the remedy.
 */
#define layout_refuse(layout, error, remedy, ...)                                                  \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), layout_add_remedy(layout, remedy, error))
bool layout_add_remedy(const Layout *layout, const char *remedy, Error *error);

#endif
