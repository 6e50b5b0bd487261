/* Chooses how a history's columns are read. A column that is absent is NO_COLUMN. */
#ifndef SIM_HISTORY_COLUMNS_H
#define SIM_HISTORY_COLUMNS_H

#include "sim/history/layout.h"

#define NEARLY_ALL 0.9

typedef struct {
    size_t column;
    size_t clock, zone; /* where they are apart from the date */
} TimeColumns;

typedef struct {
    enum { BY_DURATION, BY_INTERVAL, BY_RELATIVE_TIMES, BY_PROBES } method;
    ColumnList parts;       /* of a duration, to be added up */
    TimeColumns start, end; /* a probe's time is its start */
    double unit;            /* of bare numbers; 0 if unknown */
    Convention convention;
} Plan;

typedef struct {
    size_t column;
    char value[256];
    bool excludes;
} Filter;

typedef struct {
    Plan plans[3 * MOST_LISTED]; /* whose names have equal claims, the durations first */
    size_t plan_count;
    size_t start, end; /* the best named; `end` only if it is mostly filled */
    size_t status;     /* a probe's state, or a monitor's Up and Down in a list of outages */
    Notation notation;
    ColumnList targets;
    ColumnList labels; /* that may mark a row as maintenance */
    bool has_id;
    Filter filters[MOST_FILTERS];
    size_t filter_count;
} Choice;

bool columns_choose(Choice *choice, const Layout *layout, Error *error);

/*
 * If the file is a probe log, replaces the plans in `choice` with one BY_PROBES, whose start has
 * only its column. Fails if it looks like one, or the options say so, but a column is in doubt.
 */
bool probe_columns_choose(Choice *choice, const Layout *layout, Error *error);

/* Adds the columns that tell a probe log's targets apart, or fails if another one may. */
bool targets_choose(Choice *choice, const Layout *layout, Error *error);

/* A row's state in the chosen column, going by --up if that was given. */
State probe_state(const Layout *layout, const Choice *choice, const Row *row);

#endif
