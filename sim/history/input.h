/* What the steps from rows to outages share. reader.c has an overview. */
#ifndef SIM_HISTORY_INPUT_H
#define SIM_HISTORY_INPUT_H

#include "sim/history/history.h"
#include "sim/history/rows/rows.h"

#define NEARLY_ALL 0.9

/* The counts are of the cells in the first rows. One cell may count as several kinds. */
typedef struct {
    const char *name, *sample; /* either may be empty */
    char label[64];            /* 'Start time', or column 2 */
    Meaning meaning;
    size_t filled, durations, numbers, stamps, dates, serials, zones;
    size_t clocks, late_clocks; /* times with no date; those from 6:00 on */
    size_t states[IN_HTTP + 1];
    size_t monitors_words, downs; /* Up, Paused and Down in a list of outages; and Down alone */
    double largest;               /* of the numbers */
    bool has_units;               /* some duration spells its own */
    bool is_sparse;               /* mostly empty */
    bool is_dated, is_date;       /* it mostly holds dates; and those have no time of day */
} Column;

/* Whether a count covers at least half of the cells that are filled. */
#define MOSTLY(column, count) ((column)->count > 0 && (column)->count * 2 >= (column)->filled)

enum { MOST_LISTED = 4 };

typedef struct {
    size_t at[MOST_LISTED], count;
} ColumnList;

typedef struct {
    size_t column;
    size_t clock, zone; /* where they are apart from the date */
} TimeColumns;

/* One way to read the rows. */
typedef struct {
    enum {
        BY_DURATION,
        BY_RELATIVE_TIMES,
        BY_INTERVAL,
        BY_PROBES
    } method;               /* numbers, then dates */
    ColumnList parts;       /* of a duration, to be added up */
    TimeColumns start, end; /* a probe's time is its start */
    double unit;            /* of bare numbers; 0 if unknown */
    Convention convention;
    bool is_doubtful; /* its start or end may be a duration */
} Plan;

typedef struct {
    size_t column;
    const char *value;
    bool excludes;
} Filter;

/* What is known about a file before it is read in full. A column that is absent is NO_COLUMN. */
typedef struct {
    const HistoryOptions *options;
    Error *error;
    RowSource source;
    Zone zone; /* of times that name none */

    /* From layout_find. */
    GArray *preview;
    const Row *header;     /* NULL if none is among the rows */
    const Row *rows, *end; /* the preview's rows of data */
    Column *columns;
    size_t column_count;
    bool is_plain; /* no column has a name */

    /* From columns_choose. */
    Plan plans[2 * MOST_LISTED]; /* whose names have equal claims, the durations first */
    size_t plan_count;
    size_t start_column, end_column; /* the best named; the end only if it is mostly filled */
    size_t status;                   /* a probe's state, or a monitor's Up and Down in a list */
    Notation notation;
    ColumnList targets;
    ColumnList watched; /* constant so far, but may yet turn out to hold targets */
    ColumnList labels;  /* that may mark a row as maintenance */
    bool has_id;
    Filter filters[MOST_FILTERS];
} Input;

/* "'soon' on line 3", or empty if there is no such cell. */
typedef char Example[96];

typedef struct {
    Plan plan;
    Error error;     /* why the plan does not work */
    History history; /* all but its durations, resolution and method */
    GArray *seconds; /* for each row, with 0 if it was skipped; in a probe log, for each outage */
    History closed;  /* the same, if the last rows so far turn out to be totals and notes */
    unsigned shows;  /* Convention bits */
    bool has_times, lacks_dates, is_closing;
    Example bare, ambiguous, unreadable, years_apart; /* the first of each */
} Reading;

typedef struct {
    double time; /* in seconds, from any origin */
    uint32_t line;
    int16_t fold;    /* minutes to add if it is in the second pass of a repeated hour, or 0 */
    uint8_t state;   /* up, down or paused */
    bool is_overdue; /* it was logged when the next probe was sent */
} Probe;

/* Both are false. The second puts each column and a sample between the cause and the remedy. */
#define refuse(in, ...) fail_input((in)->error, __VA_ARGS__)
#define refuse_listing(in, remedy, ...) (!refuse(in, __VA_ARGS__) && layout_list(in, remedy))
bool layout_list(const Input *in, const char *remedy);

bool layout_find(Input *in);

/* A header again, as in files that were joined, a rule of dashes, or a comment. */
bool layout_is_decoration(const Input *in, const Row *row);

/* Seconds from a cell of one row to a cell of another. NaN if either is no time. */
double layout_gap(const Row *from, size_t from_column, const Row *to, size_t to_column);

/* By name, or by number from 1. `flag` is the option that asked for it. */
bool layout_column(const Input *in, const char *flag, const char *name, size_t *column);

/* The same for A+B+C, unless a column has that very name. */
bool layout_columns(const Input *in, const char *flag, const char *names, ColumnList *list);

/* Does nothing if the list is full. */
void column_list_add(ColumnList *list, size_t column);

bool columns_choose(Input *in);

/* If the file is a probe log, replaces the plans with one BY_PROBES. */
bool probe_columns_choose(Input *in);
bool refuse_as_target(const Input *in, size_t column);

/* A row's state in the chosen column, going by --up if that was given. */
State probe_state(const Input *in, const Row *row);

/* In one pass, fills in each reading by its `plan`. False if a row rules out every plan. */
bool readings_make(Reading *readings, size_t count, const Input *in);

/* `targets` has an array of Probe for each, in the order of the file. */
bool probes_find_outages(Reading *reading, const GPtrArray *targets, bool has_zone,
                         const Input *in);

void skipped_add(SkippedRows *skipped, size_t line);

#endif
