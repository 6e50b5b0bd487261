/* A timestamp's fields are in range, and the date order matters only where the cell says so. */
#include "tests/fuzz/fuzz.h"

#include "sim/history/cells/cells.h"

#include <math.h>

static bool read_checked(const char *cell, Convention order, Timestamp *stamp)
{
    if (!timestamp_parse(cell, order, stamp))
        return false;
    REQUIRE(stamp->has_date || stamp->has_time);
    REQUIRE(stamp->second >= 0 && stamp->second <= SECONDS_PER_DAY + 1);
    REQUIRE(llabs(stamp->zone.offset) <= SECONDS_PER_DAY);
    REQUIRE(isfinite(timestamp_between(&(Timestamp){0}, stamp)));
    REQUIRE(timestamp_between(stamp, stamp) == 0 && timestamp_are_comparable(stamp, stamp));
    const double from_utc = timestamp_between(&(Timestamp){.day = stamp->day}, stamp);
    REQUIRE(fabs(from_utc - stamp->second) <= SECONDS_PER_DAY);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *cell = string_of(data, size);
    Timestamp day_first;
    Timestamp month_first;
    const bool has_day_first = read_checked(cell, DAY_FIRST, &day_first);
    const bool has_month_first = read_checked(cell, MONTH_FIRST, &month_first);
    if (has_day_first && has_month_first)
        REQUIRE(day_first.shows & EITHER_ORDER || timestamp_between(&day_first, &month_first) == 0);
    return 0;
}
