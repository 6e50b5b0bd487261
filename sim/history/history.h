/* An outage history, and what the user may say about how to read one. */
#ifndef SIM_HISTORY_HISTORY_H
#define SIM_HISTORY_HISTORY_H

#include "common/error.h"
#include "sim/history/cells/cells.h"

#include <stdio.h>

enum { MOST_FILTERS = 16, LINES_KEPT = 3 };

/* What the user has specified. {0} leaves everything to be detected. */
typedef struct {
    const char *duration_column, *start_column, *end_column; /* a name, or a number from 1 */
    double unit;                                             /* of bare numbers, in seconds */
    Convention date_order, decimal;
    const char *filters[MOST_FILTERS]; /* COLUMN=VALUE or COLUMN!=VALUE */
    size_t filter_count;
    const char *records; /* the key of a JSON file's array of records */
    bool has_resolution;
    double resolution;
    const char *time_column, *status_column, *target_column; /* of a probe log */
    const char *ups[MOST_FILTERS];                           /* its good states */
    size_t up_count;
    const char *pattern;   /* for lines; its named groups become columns */
    const char *time_zone; /* of times that name none */
    const char *encoding;  /* of a file with no byte-order mark */
} HistoryOptions;

static inline bool history_options_name_probes(const HistoryOptions *options)
{
    return options->time_column || options->status_column || options->target_column ||
           options->up_count > 0;
}

typedef enum {
    SKIP_OPEN,
    SKIP_ZERO,
    SKIP_BACKWARDS,
    SKIP_UNREADABLE,
    SKIP_TOO_WIDE,
    SKIP_HALF_ZONED,
    SKIP_UP,
    SKIP_TOTAL,
    SKIP_MAINTENANCE,
    SKIP_REPEAT,
    SKIP_NO_START,
    SKIP_SILENT,
    SKIP_FILTERED,
    SKIP_REASONS
} SkipReason;

typedef struct {
    size_t count;
    size_t lines[LINES_KEPT]; /* the first ones, from 1 */
} SkippedRows;

/* {0} if the history is no probe log. */
typedef struct {
    size_t count, ups, targets;
    double interval; /* the median seconds between a target's probes; 0 in a log of changes */
} ProbeSummary;

typedef struct {
    double *durations; /* in seconds, ascending and above zero */
    size_t count;
    size_t rows;       /* of data, the skipped ones included */
    double resolution; /* 60 if all are whole minutes, else 1 if all are whole seconds, else 0 */
    SkippedRows skipped[SKIP_REASONS];
    ProbeSummary probes;  /* its interval, if it has one, is the resolution */
    const char *numbered; /* what the skipped rows' numbers count: "line", or in JSON "record" */
    GString *method;      /* the columns, unit and conventions used: "'TTR' in minutes" */
} History;

/* For any reason. A probe is not skipped for being good, and an open outage counts once. */
size_t skipped_total(const History *history);

/* Appends "2 still open (lines 4, 9), 1 unreadable (line 7)", or nothing. */
void remark_on_skipped(GString *out, const History *history);

/* "-" is standard input. After a failure there is nothing to free. */
bool history_read(History *history, const char *path, const HistoryOptions *options, Error *error);

/* The same for an open file, which it closes. */
bool history_read_file(History *history, FILE *file, const HistoryOptions *options, Error *error);

/* What a message calls the file at this path. */
const char *history_name(const char *path);

void history_free(History *history);

#endif
