#include "sim/history/cells/cells.h"

#include "common/error.h"
#include "sim/model/random.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <time.h>

Test(cells, durations_are_read_as_people_write_them)
{
    static const struct {
        const char *cell;
        double seconds; /* where a bare number is minutes */
    } cases[] = {
        {"90", 5400},
        {"1,5", 90},
        {"1,200", 72000},
        {"1.200,5", 72030},
        {"1 200", 72000},
        {"1.5E+2", 9000},
        {"1h30m", 5400},
        {"1h30", 5400},
        {"25\u00a0MIN", 1500},
        {"250ms", 0.25},
        {"1:30:00", 5400},
        {"1:30", 90},
        {"PT90M", 5400},
        {"P1DT0.5S", 86400.5},
        {"1:01:30:00", 91800},
        {"-5", -300},
        {"1 day, 1:30:00", 91800},
        {"1 hour and 30 mins.", 5400},
        {"0 days 00:06:00", 360},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Duration duration;
        cr_assert(duration_parse(cases[i].cell, 60, DECIMAL_POINT, &duration), "%s", cases[i].cell);
        cr_assert_eq(duration.seconds, cases[i].seconds, "%s", cases[i].cell);
    }
}

Test(cells, near_misses_are_not_read)
{
    static const char *const durations[] = {"",    "P",     "P1M",   "1:75",      "30m1h",
                                            "inf", "1e999", "1,2,3", "5 parsecs", "2025-01-14"};
    for (size_t i = 0; i < COUNT_OF(durations); i++)
        cr_assert_not(duration_parse(durations[i], 1, 0, &(Duration){0}), "%s", durations[i]);
    static const char *const stamps[] = {"",         "2025-02-29", "13/13/2025", "25-01-14",
                                         "Jan 2025", "25:00",      "13:00 AM",   "9:05 XYZ"};
    for (size_t i = 0; i < COUNT_OF(stamps); i++)
        cr_assert_not(timestamp_parse(stamps[i], 0, &(Timestamp){0}), "%s", stamps[i]);
}

static double since_1970(const char *cell, Convention order)
{
    Timestamp stamp;
    cr_assert(timestamp_parse(cell, order, &stamp), "%s", cell);
    return timestamp_between(&(Timestamp){0}, &stamp);
}

Test(cells, one_moment_has_many_spellings)
{
    static const char *const cells[] = {
        "2025-01-14T14:35+05:30",
        "2025-01-14 01:05:00 PST",
        "1736845500",
        "1736845500000",
        "1736845500000000000",
        "45671.378472",
        "14/Jan/2025:10:05:00 +0100",
        "January 14th, 2025 at 9:05 a.m.",
        "14. Januar 2025 09.05",
        "Tue Jan 14 2025 10:05:00 GMT+0100 (Central European Time)",
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cr_assert_eq(since_1970(cells[i], 0), 1736845500, "%s", cells[i]);
}

Test(cells, timestamps_agree_with_the_c_library)
{
    Random random = random_stream(1, STREAM_RECOVERY, 0);
    for (int i = 0; i < 5000; i++) {
        const time_t moment = (time_t)(random_bits(&random) % 5000000000);
        struct tm parts;
        gmtime_r(&moment, &parts);
        char cells[6][64];
        strftime(cells[0], sizeof cells[0], "%m/%d/%Y %I:%M:%S %p", &parts);
        strftime(cells[1], sizeof cells[1], "%d.%m.%Y %T", &parts);
        strftime(cells[2], sizeof cells[2], "%FT%TZ", &parts);
        strftime(cells[3], sizeof cells[3], "%a, %d %b %Y %T GMT", &parts);
        strftime(cells[4], sizeof cells[4], "%A %B %e %T %Y", &parts);
        strftime(cells[5], sizeof cells[5], "%Y%m%dT%H%M%S", &parts);
        for (size_t c = 0; c < COUNT_OF(cells); c++)
            cr_assert_eq(since_1970(cells[c], c == 0 ? MONTH_FIRST : DAY_FIRST), (double)moment,
                         "%s", cells[c]);
    }
}
