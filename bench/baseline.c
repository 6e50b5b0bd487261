#include "bench/baseline.h"

#include "common/macros.h"
#include "sim/history/span.h"

#include "fib/retry/fibretry.h"
#include <glib.h>
#include <stdbool.h>

#include <csv.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SUITE, ALGORITHM, N, THREADS, MEDIAN, LOW, HIGH, SAMPLES, FIELDS };
enum { FEWEST_SAMPLES = 3, LARGEST_FILE_MIB = 16 };

static const char *const field_names[FIELDS] = {"suite",     "algorithm", "n",          "threads",
                                                "median_ns", "ci_low_ns", "ci_high_ns", "samples"};
static const char REMEDY[] = "give a timings.csv that fibbench wrote";

typedef struct {
    const char *path;
    Timings *timings;
    Error *error;
    char separator;
    bool failed;
    size_t row, column;       /* from 0; row 0 is the header */
    size_t column_of[FIELDS]; /* from 1; 0 until the header names it */
    bool seen[FIELDS];        /* in this row */
    Timing timing;
} Reader;

static const char *read_name(Span cell, char name[NAME_SIZE])
{
    if (cell.length == 0 || cell.length >= NAME_SIZE)
        return "is empty or too long";
    snprintf(name, NAME_SIZE, "%.*s", (int)cell.length, cell.start);
    return NULL;
}

static const char *read_time(Span cell, double *ns)
{
    return fibretry_read_real(cell.start, cell.length, ns) || *ns <= 0 ? "is not a time above zero"
                                                                       : NULL;
}

/* Where spreadsheets part cells with semicolons or tabs, their decimal mark may be a comma. */
static Span with_decimal_point(Span cell, char copy[NAME_SIZE])
{
    const char *comma = memchr(cell.start, ',', cell.length);
    if (!comma || cell.length > NAME_SIZE)
        return cell;
    memcpy(copy, cell.start, cell.length);
    copy[comma - cell.start] = '.';
    return (Span){copy, cell.length};
}

/* Returns NULL, or what is wrong with the cell. */
static const char *read_field(Timing *timing, size_t field, Span cell)
{
    switch (field) {
    case SUITE:
        return read_name(cell, timing->suite);
    case ALGORITHM:
        return read_name(cell, timing->algorithm);
    case MEDIAN:
        return read_time(cell, &timing->ns.median);
    case LOW:
        return read_time(cell, &timing->ns.low);
    case HIGH:
        return read_time(cell, &timing->ns.high);
    default:
        break;
    }
    uint64_t count = 0;
    if (fibretry_read_count(cell.start, cell.length, &count))
        return "is not a count";
    if (field == N)
        timing->n = (int64_t)count;
    else if (field == THREADS)
        timing->threads = (unsigned)count;
    else
        timing->ns.samples = (size_t)count;
    return count > (field == N ? INT64_MAX : INT32_MAX) ? "is too large" : NULL;
}

static void on_cell(void *bytes, size_t length, void *context)
{
    Reader *reader = context;
    const Span cell = {bytes ? bytes : "", length};
    reader->column++;
    for (size_t field = 0; field < FIELDS && !reader->failed; field++) {
        if (reader->row == 0 && span_equal(cell, span_of(field_names[field])))
            reader->column_of[field] = reader->column;
        if (reader->column_of[field] != reader->column)
            continue;
        reader->seen[field] = true;
        char copy[NAME_SIZE];
        const Span value =
            field >= N && reader->separator != ',' ? with_decimal_point(cell, copy) : cell;
        const char *problem = reader->row > 0 ? read_field(&reader->timing, field, value) : NULL;
        reader->failed = problem != NULL;
        if (problem)
            error_set(reader->error, ERROR_INPUT, "baseline '%.200s', row %zu: %s '%.*s' %s; %s",
                      reader->path, reader->row + 1, field_names[field], SPAN_ARGS(cell), problem,
                      REMEDY);
    }
}

static bool take_row(Reader *reader)
{
    for (size_t field = 0; field < FIELDS; field++)
        if (!reader->seen[field])
            return fail_input(reader->error, "baseline '%.200s', row %zu: column %s is missing; %s",
                              reader->path, reader->row + 1, field_names[field], REMEDY);
    if (reader->row == 0)
        return true;
    if (reader->timing.ns.low > reader->timing.ns.high)
        return fail_input(reader->error,
                          "baseline '%.200s', row %zu: ci_low_ns is above ci_high_ns; %s",
                          reader->path, reader->row + 1, REMEDY);
    return timings_add(reader->timings, &reader->timing) || fail_memory(reader->error);
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Reader *reader = context;
    reader->failed = reader->failed || !take_row(reader);
    reader->row++;
    reader->column = 0;
    memset(reader->seen, 0, sizeof reader->seen);
}

/* Whichever the header has most of. */
static char find_separator(const char *bytes)
{
    bytes += strspn(bytes, "\r\n");
    size_t counts[UCHAR_MAX + 1] = {0};
    for (; *bytes && *bytes != '\r' && *bytes != '\n'; bytes++)
        counts[(unsigned char)*bytes]++;
    if (counts[','] >= counts[';'] && counts[','] >= counts['\t'])
        return ',';
    return counts[';'] >= counts['\t'] ? ';' : '\t';
}

static bool parse(Reader *reader, const char *bytes, size_t length)
{
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI) != 0)
        return fail_memory(reader->error);
    reader->separator = find_separator(bytes);
    csv_set_delim(&parser, (unsigned char)reader->separator);
    const bool is_csv = csv_parse(&parser, bytes, length, on_cell, on_row, reader) == length &&
                        csv_fini(&parser, on_cell, on_row, reader) == 0;
    csv_free(&parser);
    if (reader->failed)
        return false;
    if (!is_csv)
        return fail_input(reader->error, "baseline '%.200s', row %zu: a quote is out of place; %s",
                          reader->path, reader->row + 1, REMEDY);
    return reader->row > 1 ||
           fail_input(reader->error, "baseline '%.200s' has no timings; %s", reader->path, REMEDY);
}

/* Unlike files_read it has a limit, since the user may name any file or an endless stream. */
static bool load(const char *path, GString *contents, Error *error)
{
    const size_t limit = (size_t)LARGEST_FILE_MIB << 20;
    FILE *file = fopen(path, "re");
    char chunk[4096];
    while (file && !feof(file) && !ferror(file) && contents->len <= limit)
        g_string_append_len(contents, chunk, (gssize)(fread(chunk, 1, sizeof chunk, file)));
    const int cause = errno;
    const bool readable = file && !ferror(file);
    if (file)
        fclose(file);
    if (!readable)
        return fail_input(error, "cannot read baseline '%.200s' (%s); %s", path, strerror(cause),
                          REMEDY);
    if (contents->len > limit)
        return fail_input(error, "baseline '%.200s' is over the limit of %d MiB; %s", path,
                          LARGEST_FILE_MIB, REMEDY);
    return true;
}

bool baseline_read(const char *path, Timings *timings, Error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    g_autoptr(GString) contents = g_string_new("");
    bool ok = load(path, contents, error);
    if (ok) {
        const char *bytes = contents->str;
        const size_t mark = strlen(byte_order_mark);
        const size_t skip = strncmp(bytes, byte_order_mark, mark) == 0 ? mark : 0;
        Reader reader = {.path = path, .timings = timings, .error = error};
        ok = parse(&reader, bytes + skip, contents->len - skip);
    }
    return ok;
}

/* A neighbour on the core that slowed our code by 80% slowed the control by only 12%. */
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
