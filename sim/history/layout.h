/* Finds the header among the first rows, and what each column holds. */
#ifndef SIM_HISTORY_LAYOUT_H
#define SIM_HISTORY_LAYOUT_H

#include "sim/history/history.h"
#include "sim/history/names.h"
#include "sim/history/rows.h"
#include "sim/history/states.h"

/* The counts are of the preview's cells. One cell may count as several kinds. */
typedef struct {
    Span name;
    Meaning meaning;
    Span sample, unreadable; /* the first cell that is filled, and the first that is no time */
    size_t filled;
    size_t durations, with_units, brief; /* brief ones are spelled, and under a second */
    size_t numbers, wholes;              /* durations without a unit or a colon */
    double largest;                      /* of the numbers */
    size_t stamps, dates, serials;
    size_t clocks, late_clocks, rising_clocks; /* from 6:00 on; later than the cell above */
    double last_clock;
    size_t states[NOTATIONS];
    size_t no_outages, downs; /* a monitor's words in a list of outages */
    bool is_sparse;           /* mostly empty */
} Column;

typedef struct {
    const Preview *preview;
    const Row *header; /* NULL if there is none */
    size_t first_row;  /* of data, in the preview */
    Column *columns;
    size_t column_count;
} Layout;

typedef struct {
    char text[96];
} ColumnLabel;

enum { MOST_LISTED = 4 };

typedef struct {
    size_t columns[MOST_LISTED];
    size_t count;
} ColumnList;

/* Does nothing if the list is full. */
void column_list_add(ColumnList *list, size_t column);

/* Whether that many cells are at least half of those that are filled. */
bool column_mostly(const Column *column, size_t count);
bool column_is_clock(const Column *column);
bool column_is_date(const Column *column);

/* Tells 13:04:10 from 1:30:00: times of day are mostly past dawn, or rise from row to row. */
bool column_is_time_of_day(const Column *column, const Layout *layout);

/* Seconds since the row above, by a column of times. NaN if either cannot be read. */
double layout_gap(const Row *row, size_t column);

/* The preview's rows of data. */
static inline const Row *layout_rows(const Layout *layout)
{
    return layout->preview->rows + layout->first_row;
}

static inline const Row *layout_rows_end(const Layout *layout)
{
    return layout->preview->rows + layout->preview->count;
}

/* Free `columns` whatever the result. */
bool layout_find(Layout *layout, const Preview *preview, const HistoryOptions *options,
                 Error *error);

/* By name, or by number from 1. `flag` is the option that asked for it. */
bool layout_column(const Layout *layout, const char *flag, Span name, size_t *column, Error *error);

/* The same for A+B+C, unless a column has that very name. */
bool layout_columns(const Layout *layout, const char *flag, const char *names, ColumnList *list,
                    Error *error);

/* 'Start time', or column 2. */
ColumnLabel layout_label(const Layout *layout, size_t column);

/* Appends the first labels, if wanted with a sample each: 'id' (17) and 'state' (up). */
void layout_list(GString *out, const Layout *layout, bool with_samples);

/* A header again, as in files that were joined, a rule of dashes, or a comment. */
bool layout_is_decoration(const Layout *layout, const Row *row);

#endif
