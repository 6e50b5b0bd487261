#include "bench/baseline.h"

#include "sim/history/cells/cells.h"
#include "sim/history/rows/rows.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { SUITE, ALGORITHM, N, THREADS, MEDIAN, LOW, HIGH, SAMPLES, FIELDS };
enum { FEWEST_SAMPLES = 3, LARGEST_FILE_MIB = 16 };

static const char *const field_names[FIELDS] = {"suite",     "algorithm", "n",          "threads",
                                                "median_ns", "ci_low_ns", "ci_high_ns", "samples"};

typedef struct {
    Timings *timings;
    char delimiter;
    bool has_header;
    size_t columns[FIELDS];
} Reader;

/* Returns NULL, or what is wrong with the cell. */
static const char *check_field(const Reader *reader, size_t field, const char *cell, double *value)
{
    if (field < N)
        return *cell && strlen(cell) < NAME_SIZE ? NULL : "is empty or too long";
    const bool has_comma = reader->delimiter != ',' && strchr(cell, ',');
    Duration number;
    const bool ok = duration_parse(cell, 1, has_comma ? DECIMAL_COMMA : DECIMAL_POINT, &number) &&
                    number.is_bare && !strchr(cell, ':');
    *value = number.seconds;
    if (field >= MEDIAN && field <= HIGH)
        return ok && *value > 0 ? NULL : "is not a time above zero";
    if (!ok || *value < 0 || *value != floor(*value))
        return "is not a count";
    return *value >= (field == N ? 0x1p63 : 0x1p31) ? "is too large" : NULL;
}

/* The header is the first row that names a field. */
static bool on_row(void *context, const Row *row, Error *error)
{
    Reader *reader = context;
    const bool is_timing = reader->has_header;
    for (size_t i = 0; !is_timing && i < FIELDS * row->extent; i++) {
        if (g_ascii_strcasecmp(row->cells[i / FIELDS], field_names[i % FIELDS]) == 0) {
            reader->columns[i % FIELDS] = i / FIELDS + 1;
            reader->has_header = true;
        }
    }
    double v[FIELDS];
    for (size_t field = 0; reader->has_header && field < FIELDS; field++) {
        const size_t column = reader->columns[field] - 1;
        if (column >= row->width)
            return fail_input(error, "row %zu: column %s is missing", row->line,
                              field_names[field]);
        const char *problem =
            is_timing ? check_field(reader, field, row->cells[column], &v[field]) : NULL;
        if (problem)
            return fail_input(error, "row %zu: %s '%.60s' %s", row->line, field_names[field],
                              row->cells[column], problem);
    }
    if (!is_timing)
        return true;
    if (v[LOW] > v[HIGH])
        return fail_input(error, "row %zu: ci_low_ns is above ci_high_ns", row->line);
    Timing timing = {
        .n = (int64_t)v[N],
        .threads = (unsigned)v[THREADS],
        .ns = {.median = v[MEDIAN], .low = v[LOW], .high = v[HIGH], .samples = (size_t)v[SAMPLES]}};
    g_strlcpy(timing.suite, row->cells[reader->columns[SUITE] - 1], NAME_SIZE);
    g_strlcpy(timing.algorithm, row->cells[reader->columns[ALGORITHM] - 1], NAME_SIZE);
    Timings *timings = reader->timings;
    timings->rows = g_renew(Timing, timings->rows, timings->count + 1);
    timings->rows[timings->count++] = timing;
    return true;
}

bool baseline_read(const char *path, Timings *timings, Error *error)
{
    const size_t before = timings->count;
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_input(error, "cannot read baseline '%.200s': %s; check the path", path,
                          strerror(errno));
    Text text;
    bool ok = text_open(&text, file, NULL, LARGEST_FILE_MIB, error);
    if (ok) {
        const RowSource rows = csv_split(&text);
        ok = rows.each(&rows, on_row, &(Reader){timings, .delimiter = rows.delimiter}, error) &&
             (timings->count > before || fail_input(error, "it has no timings"));
    }
    text_close(&text);
    if (!ok && error->kind == ERROR_INPUT) /* the reader's own remedies are for histories */
        error_set(error, ERROR_INPUT,
                  "baseline '%.200s': %.*s; give a timings.csv that fibbench wrote", path,
                  (int)strcspn(error->message, ";"), error->message);
    return ok;
}

/* Strict, since other work that slowed our code by 80% slowed the control by only 12%. */
static const double STEADY_CONTROL = 1.05;

static bool control_is_steady(const Timings *baseline, Curve control)
{
    double ratios[MAX_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < control.count && count < MAX_SAMPLES; i++) {
        const Timing *old = timings_find(baseline, &control.rows[i]);
        if (old)
            ratios[count++] = control.rows[i].ns.median / old->ns.median;
    }
    if (count == 0)
        return false;
    const double drift = summarise(ratios, count).median;
    return fmax(drift, 1 / drift) <= STEADY_CONTROL;
}

bool baseline_is_steady(const Timings *baseline, Curve suite, Curve control)
{
    size_t compared = 0;
    size_t loose = 0;
    for (size_t i = 0; i < suite.count; i++) {
        const Timing *old = timings_find(baseline, &suite.rows[i]);
        compared += old != NULL;
        loose += old && (timing_is_loose(old) || timing_is_loose(&suite.rows[i]));
    }
    return (double)loose <= NOISY_SHARE * (double)compared && control_is_steady(baseline, control);
}

/*
 * How many times longer other work can make a case take. A shared core halves any code's speed, and
 * a sample that outlasts a time slice also waits for a core. This run measured that wait. A
 * baseline does not record it, so before such a case counts as faster, assume that it waited a lot.
 */
static double reach_of_noise(const Timing *old, const Timing *now)
{
    const double shared_core = 2;
    const double time_slice_ns = 1e6;
    const double long_wait = 10;
    const bool is_long = now->ns.median * (double)now->batch > time_slice_ns;
    if (now->ns.median > old->ns.median)
        return shared_core * (is_long ? fmax(now->stretch, 1) : 1);
    return shared_core * (is_long ? long_wait : 1);
}

Change change_between(const Timing *old, const Timing *now, bool is_steady)
{
    if (!old)
        return CHANGE_NEW;
    if (old->ns.samples < FEWEST_SAMPLES || now->ns.samples < FEWEST_SAMPLES)
        return CHANGE_UNKNOWN;
    const double gap =
        fmax(now->ns.low / old->ns.high, old->ns.low / now->ns.high) / (1 + BASELINE_MARGIN);
    if (gap <= 1)
        return CHANGE_NONE;
    const bool waited = now->threads == 1 && now->stretch > 1 + BASELINE_MARGIN;
    if ((waited || !is_steady) && gap <= reach_of_noise(old, now))
        return CHANGE_UNKNOWN;
    return now->ns.low > old->ns.high ? CHANGE_SLOWER : CHANGE_FASTER;
}

const char *change_name(Change change)
{
    static const char *const names[CHANGE_KINDS] = {"new", "unknown", "same", "faster", "slower"};
    return names[change];
}
