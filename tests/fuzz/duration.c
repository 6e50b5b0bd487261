/* Both readers of durations: the one for specs and options, and the one for a history's cells. */
#include "tests/fuzz/fuzz.h"

#include "fib/retry/fibretry.h"
#include "sim/history/cells/cells.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void check_spec_values(const char *text, size_t length)
{
    double real = 0;
    REQUIRE(fibretry_read_real(text, length, &real) || (isfinite(real) && real >= 0));

    uint64_t count = 0;
    REQUIRE(fibretry_read_count(text, length, &count) || fabs((double)count - real) <= 1e-9 * real);

    int64_t ns = 0;
    if (fibretry_read_duration(text, length, &ns))
        return;
    REQUIRE(ns >= 0);
    char exact[32];
    int64_t again = 0;
    snprintf(exact, sizeof exact, "%" PRId64 "ns", ns);
    REQUIRE(!fibretry_read_duration(exact, strlen(exact), &again) && again == ns);
}

/* The unit matters only to a bare number, and the decimal mark only where the cell says so. */
static void check_cell(const char *cell)
{
    Duration point;
    Duration other;
    if (!duration_parse(cell, 1, DECIMAL_POINT, &point))
        return;
    REQUIRE(isfinite(point.seconds));
    if (duration_parse(cell, 3600, DECIMAL_POINT, &other))
        REQUIRE(isfinite(other.seconds) && (point.is_bare || other.seconds == point.seconds));
    if (duration_parse(cell, 1, DECIMAL_COMMA, &other))
        REQUIRE(isfinite(other.seconds) &&
                (point.shows & EITHER_MARK || other.seconds == point.seconds));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *cell = string_of(data, size);
    check_spec_values((const char *)data, size);
    check_cell(cell);
    return 0;
}
