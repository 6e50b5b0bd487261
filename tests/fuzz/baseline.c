/* A baseline is refused, or gives rows that can be found and that do not differ from themselves. */
#include "tests/fuzz/fuzz.h"

#include "bench/baseline.h"

#include <glib.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_timings(const Timings *timings)
{
    REQUIRE(timings->count > 0);
    for (size_t i = 0; i < timings->count; i++) {
        const Timing *row = &timings->rows[i];
        REQUIRE(row->n >= 0 && row->ns.median > 0 && isfinite(row->ns.median));
        REQUIRE(row->ns.low > 0 && row->ns.low <= row->ns.high && isfinite(row->ns.high));
        REQUIRE(timings_find(timings, row));
        const Change change = change_between(row, row, true);
        REQUIRE(change == CHANGE_NONE || change == CHANGE_UNKNOWN);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int file = memfd_create("baseline", 0);
    REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    Timings timings = {0};
    Error error = {0};
    if (baseline_read(path, &timings, &error))
        check_timings(&timings);
    else
        require_refusal(&error);
    g_free(timings.rows);
    close(file);
    return 0;
}
