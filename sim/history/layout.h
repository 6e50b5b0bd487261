/* Finds the header among the first rows, and what each column holds. */
#ifndef SIM_HISTORY_LAYOUT_H
#define SIM_HISTORY_LAYOUT_H

#include "sim/history/history.h"
#include "sim/history/names.h"
#include "sim/history/rows.h"

/* The counts are of the preview's cells. One cell may count as several kinds. */
typedef struct {
    Span name;
    Meaning meaning;
    size_t filled, durations, with_units, stamps, dates, clocks, ups, downs;
    bool is_sparse; /* mostly empty */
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

/* Free `columns` whatever the result. */
bool layout_find(Layout *layout, const Preview *preview, const HistoryOptions *options,
                 Error *error);

/* By name, or by number from 1. `flag` is the option that asked for it. */
bool layout_column(const Layout *layout, const char *flag, Span name, size_t *column, Error *error);

/* 'Start time', or column 2. */
ColumnLabel layout_label(const Layout *layout, size_t column);

/* Is false, with a message that lists the first labels between the two texts. */
bool layout_fail_listing(const Layout *layout, const char *before, const char *after, Error *error);

/* A header again, as in files that were joined, a rule of dashes, or a comment. */
bool layout_is_decoration(const Layout *layout, const Row *row);

/* A monitor's word for a time without an outage. */
bool layout_says_up(Span cell);

#endif
