/* The ways in which a history's columns may be read. */
#ifndef SIM_HISTORY_PLAN_H
#define SIM_HISTORY_PLAN_H

#include "sim/history/layout.h"

typedef struct {
    size_t column;
    size_t clock; /* the time of day, if that is apart from the date; else NO_COLUMN */
} TimeColumns;

/*
 * One way to read the rows: by `duration`, or if that is NO_COLUMN, from `start` to `end`. A probe
 * log has its times in `start`.
 */
typedef struct {
    size_t duration;
    ColumnList parts; /* columns to add to `duration` */
    TimeColumns start, end;
    bool is_relative; /* they are numbers, counted from any moment */
    bool is_probe_log;
    size_t status;
    Notation notation;
    ColumnList targets;
    double unit; /* of bare numbers; 0 if unknown */
    Convention convention;
    Role role;     /* of the column that sets this plan apart from the other candidates */
    size_t column; /* that column */
} Plan;

enum { MOST_CANDIDATES = MOST_LISTED };

/* Plans of one kind, whose columns' names rank equally. */
typedef struct {
    Plan plans[MOST_CANDIDATES];
    size_t count;
} Candidates;

typedef struct {
    size_t column;
    Span value;
    bool excludes;
} Filter;

typedef struct {
    Candidates durations, intervals; /* not both empty */
    size_t end;    /* a mostly filled end that shows which incidents are open, or NO_COLUMN */
    size_t status; /* a monitor's Up and Down, or NO_COLUMN */
    Filter filters[MOST_FILTERS];
    size_t filter_count;
} Choice;

/* The option that names each role's column. */
extern const char *const ROLE_FLAGS[ROLES];

/* Pairs a date with its time of day: the column that is named alike, or else its neighbour. */
TimeColumns plan_moment(const Layout *layout, size_t column, Role role);

#endif
