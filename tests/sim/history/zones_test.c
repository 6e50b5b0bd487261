#include "sim/history/cells/cells.h"
#include "tests/support/history.h"

#include "sim/model/random.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* In minutes, or 0 if the row is not read. */
static double minutes_of(const char *row)
{
    char table[256];
    snprintf(table, sizeof table, "start,end\n%s\n", row);
    History history;
    if (!history_parse(&history, table, strlen(table), &(HistoryOptions){0}, &(Error){0}))
        return 0;
    const double minutes = history.durations[0] / 60;
    history_free(&history);
    return minutes;
}

Test(zones, an_outage_lasts_what_a_stopwatch_would_show)
{
    static const struct {
        const char *row;
        double minutes;
    } cases[] = {
        {"2025-10-26 01:50 IST,2025-10-26 01:10 GMT", 20}, /* Dublin */
        {"2025-10-26 01:50 IDT,2025-10-26 01:10 IST", 20}, /* Jerusalem */
        {"2025-04-06 02:50 ACDT,2025-04-06 02:10 ACST", 20},
        {"2025-03-09 01:50 NST,2025-03-09 03:10 NDT", 20},
        {"2025-03-09 01:50 HST,2025-03-09 03:10 HDT", 20},
        {"2025-01-14 14:30 IST,2025-01-14 09:20 UTC", 20}, /* India */
        {"2025-01-14 16:00 WIB,2025-01-14 09:20 UTC", 20},
        {"2025-01-14 09:00 XYZ,2025-01-14 09:20 XYZ", 20},
        {"Tue Jan 14 09:00:00 ChST 2025,Tue Jan 14 09:20:00 ChST 2025", 20},
        {"2025-11-02 01:50 America/New_York,2025-11-02 01:10 America/New_York", 20},
        {"2025-03-30T01:50[Europe/Paris],2025-03-30T03:10[Europe/Paris]", 20},
        {"2025-03-30T00:50Z[Europe/Paris],2025-03-30T01:10Z[Europe/Paris]", 20},
        {"2025-01-14 06:00 Etc/GMT+3,2025-01-14 18:20 Japan", 20},
        {"2025-03-09 01:50 EST5EDT,2025-03-09 03:10 (America/Port-au-Prince)", 20},
        {"Tue Jan 14 06:00:00 -0300 2025,2025-01-14 14:50:00 +0530 +0530", 20},
        {"2025-01-14 09:00 XYZ,2025-01-14 09:20 ABC", 0},
        {"2025-01-14 09:00 ET,2025-01-14 14:20 UTC", 20},
        {"2025-11-02 01:50 PT,2025-11-02 01:10 PT", 20},
        {"2025-03-09 01:50 CT,2025-03-09 01:10 MT", 20},
        {"2025-01-14 09:00 ET,2025-01-14 09:20", 0},
        {"2025-01-14 09:00 Europe/Paris,2025-01-14 09:20", 0},
        {"2025-01-14 09:00 -0300 -04,2025-01-14 09:20 -0300 -04", 0},
        {"2025-01-14 09:00 -544444444444444444,2025-01-14 09:20 -03", 0},
        {"2025-01-14 09:00 Mars/Olympus,2025-01-14 09:20 Mars/Olympus", 0},
        {"2025-01-14 09:00 Europe/../Japan,2025-01-14 09:20 Europe/../Japan", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(minutes_of(cases[i].row), cases[i].minutes, "%s", cases[i].row);
}

Test(zones, a_probe_log_keeps_its_order_when_the_clocks_go_back)
{
    static const char log[] = "time,status\n2025-10-26 01:30 IST,up\n2025-10-26 01:50 IST,down\n"
                              "2025-10-26 01:10 GMT,down\n2025-10-26 01:30 GMT,up\n";
    History history;
    cr_assert(history_parse(&history, log, strlen(log), &(HistoryOptions){0}, &(Error){0}));
    cr_assert(history.count == 1 && history.durations[0] == 2400);
    history_free(&history);
}

static const char *const ZONES[] = {
    "Europe/Dublin",  "America/New_York",   "Australia/Lord_Howe", "Asia/Jerusalem",
    "Africa/Cairo",   "America/Nuuk",       "Pacific/Chatham",     "America/Santiago",
    "Asia/Kathmandu", "Africa/Casablanca",  "Antarctica/Troll",    "America/St_Johns",
    "America/Havana", "Australia/Adelaide", "Pacific/Apia",        "Etc/GMT-14",
};

static void write_local(char cell[80], time_t moment, const char *format)
{
    struct tm parts;
    strftime(cell, 80, format, localtime_r(&moment, &parts));
}

Test(zones, offsets_agree_with_the_c_library)
{
    Random random = random_stream(4, STREAM_RECOVERY, 0);
    for (size_t z = 0; z < COUNT_OF(ZONES); z++) {
        setenv("TZ", ZONES[z], 1);
        tzset();
        Zone zone;
        cr_assert(zone_of_name(ZONES[z], strlen(ZONES[z]), &zone), "%s", ZONES[z]);
        /* Every hour of a year past the files' tables, and then any moment up to 2128. */
        size_t wrong = 0;
        for (time_t i = 0; i < 12000; i++) {
            const time_t moment =
                i < 8800 ? 2524608000 + 3600 * i : (time_t)(random_bits(&random) % 5000000000);
            /* Past the tables, GLib 2.74 misplaces the changes of Ireland's negative summer time.
             */
            if (moment > INT32_MAX && strcmp(ZONES[z], "Europe/Dublin") == 0)
                continue;
            struct tm parts;
            const long offset = localtime_r(&moment, &parts)->tm_gmtoff;
            wrong += zone_offset(&zone, moment + offset, false) != offset &&
                     zone_offset(&zone, moment + offset, true) != offset;
        }
        cr_expect_eq(wrong, 0, "%s", ZONES[z]);
    }
}

Test(zones, times_that_the_c_library_abbreviates_are_as_far_apart_as_they_were)
{
    Random random = random_stream(5, STREAM_RECOVERY, 0);
    for (size_t z = 0; z < COUNT_OF(ZONES); z++) {
        setenv("TZ", ZONES[z], 1);
        tzset();
        for (int i = 0; i < 100; i++) {
            const time_t start = 1420070400 + (time_t)(random_bits(&random) % 1000000000);
            const time_t length = (time_t)(random_bits(&random) % 20000000);
            char cells[2][80];
            Timestamp stamps[2];
            for (int end = 0; end < 2; end++) {
                write_local(cells[end], start + end * length,
                            i % 2 ? "%F %T %Z" : "%b %e %T %Z %Y");
                cr_assert(timestamp_parse(cells[end], 0, &stamps[end]), "%s", cells[end]);
            }
            cr_assert(timestamp_are_comparable(&stamps[0], &stamps[1]) &&
                          timestamp_between(&stamps[0], &stamps[1]) == (double)length,
                      "%s to %s", cells[0], cells[1]);
        }
    }
}

Test(zones, without_the_database_names_are_unreadable_and_the_rest_is_read)
{
    setenv("TZDIR", "/nonexistent", 1);
    cr_assert_eq(minutes_of("2025-01-14 09:00 Europe/Paris,2025-01-14 09:20 Europe/Paris"), 0);
    cr_assert_eq(minutes_of("2025-03-09 01:50 PST,2025-03-09 03:10 PDT"), 20);
}
