#include "bench/timing.h"

#include <stdlib.h>
#include <string.h>

bool timings_add(Timings *timings, const Timing *row)
{
    if (timings->count == timings->capacity) {
        const size_t capacity = 2 * timings->capacity + 64;
        Timing *rows = realloc(timings->rows, capacity * sizeof *rows);
        if (rows == NULL)
            return false;
        timings->rows = rows;
        timings->capacity = capacity;
    }
    timings->rows[timings->count++] = *row;
    return true;
}

void timings_free(Timings *timings)
{
    free(timings->rows);
    *timings = (Timings){0};
}

static bool is_of(const Timing *row, const char *suite, const char *algorithm)
{
    return strcmp(row->suite, suite) == 0 && strcmp(row->algorithm, algorithm) == 0;
}

Curve timings_curve_at(const Timings *timings, size_t first)
{
    if (first >= timings->count)
        return (Curve){0};
    const Timing *rows = &timings->rows[first];
    size_t count = 1;
    while (first + count < timings->count && rows[count].threads == rows->threads &&
           is_of(&rows[count], rows->suite, rows->algorithm))
        count++;
    return (Curve){rows, count};
}

Curve timings_curve(const Timings *timings, const char *suite, const char *algorithm)
{
    size_t first = 0;
    while (first < timings->count && !is_of(&timings->rows[first], suite, algorithm))
        first++;
    return timings_curve_at(timings, first);
}

const Timing *curve_find(Curve curve, int64_t n)
{
    for (size_t i = 0; i < curve.count; i++) {
        if (curve.rows[i].n == n)
            return &curve.rows[i];
    }
    return NULL;
}
