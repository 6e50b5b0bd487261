#include "sim/input/history.h"

#include "common/array.h"
#include "fib/retry/scan.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { START, END, DURATION, ROLES };

typedef struct {
    History *history;
    size_t capacity, column;
    size_t column_of[ROLES]; /* from 1; 0 if the header has none */
    double values[ROLES];
    bool past_header, out_of_memory;
} Reader;

static double read_timestamp(const char *text)
{
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts);
    if (!rest)
        return NAN;
    char *zone = NULL;
    const double seconds = (double)timegm(&parts) + (*rest == '.' ? strtod(rest, &zone) : 0);
    rest = zone ? zone : rest;
    if (*rest && (!(rest = strptime(rest, "%z", &parts)) || *rest))
        return NAN;
    return seconds - (double)parts.tm_gmtoff;
}

static void on_cell(void *text, size_t length, void *context)
{
    static const char *const names[ROLES] = {"started_at", "resolved_at", "duration_s"};
    Reader *reader = context;
    const fibretry_span cell = {text, length};
    reader->column++;
    for (size_t role = 0; role < ROLES; role++) {
        if (!reader->past_header && fibretry_span_is(cell, names[role]))
            reader->column_of[role] = reader->column;
        else if (reader->column_of[role] == reader->column && role == DURATION)
            fibretry_read_real(cell, &reader->values[role]);
        else if (reader->column_of[role] == reader->column)
            reader->values[role] = read_timestamp(text);
    }
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Reader *reader = context;
    History *history = reader->history;
    const double *values = reader->values;
    const double duration =
        reader->column_of[DURATION] ? values[DURATION] : values[END] - values[START];
    history->rows += reader->past_header;
    if (reader->past_header && duration > 0 && duration < 9e9) {
        double *durations = array_reserve(history->durations, &reader->capacity, history->count + 1,
                                          sizeof(double));
        reader->out_of_memory |= !durations;
        if (durations) {
            history->durations = durations;
            durations[history->count++] = duration;
        }
    }
    reader->past_header = true;
    reader->column = 0;
    for (size_t role = 0; role < ROLES; role++)
        reader->values[role] = NAN;
}

static bool parse(Reader *reader, FILE *file, const char *path, Error *error)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    char chunk[1 << 16];
    bool ok = true;
    for (size_t got = 0; ok && (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        ok = csv_parse(&parser, chunk, got, on_cell, on_row, reader) == got;
    ok = ok && csv_fini(&parser, on_cell, on_row, reader) == 0;
    csv_free(&parser);
    if (ferror(file))
        return fail_input(error, "cannot read '%s': %s", path, strerror(errno));
    if (reader->out_of_memory)
        return fail_memory(error);
    if (!ok)
        return fail_input(error, "'%s' has a stray quote; save it as CSV again", path);
    return reader->history->count > 0 ||
           fail_input(error,
                      "'%s' has no outages; it needs started_at and resolved_at, or duration_s",
                      path);
}

bool history_read(History *history, const char *path, Error *error)
{
    *history = (History){.resolution = 60};
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_input(error, "cannot read '%s': %s", path, strerror(errno));
    const bool ok = parse(&(Reader){.history = history}, file, path, error);
    fclose(file);
    if (!ok) {
        history_free(history);
        return false;
    }
    array_sort(history->durations, history->count);
    for (size_t i = 0; i < history->count; i++)
        if (history->resolution > 0 && fmod(history->durations[i], history->resolution) != 0)
            history->resolution = fmod(history->durations[i], 1) == 0;
    return true;
}

void history_free(History *history)
{
    free(history->durations);
    *history = (History){0};
}
