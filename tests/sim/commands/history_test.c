#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#define FORMS "\"$SOURCE\"/tests/sim/history/forms/"

TestSuite(history, .init = scratch_enter, .fini = scratch_leave);

Test(history, every_form_gives_its_expected_reading)
{
    static const char *const figures[] = {"used", "skipped", "median_s", "mean_s"};
    const char *expected = shell_ok("cat " FORMS "expected.csv");
    cr_assert_eq(csv_rows(expected), 58);
    for (size_t row = 0; row < csv_rows(expected); row++) {
        char command[256];
        snprintf(command, sizeof command, "TZ=EST5EDT fibsim history --csv " FORMS "%s %s",
                 csv_cell(expected, row, "file"), csv_cell(expected, row, "flags"));
        const char *refusal = csv_cell(expected, row, "error_must_say");
        if (*refusal) {
            assert_refused(command, 2, refusal);
            continue;
        }
        const char *csv = shell_ok("%s", command);
        /* The times of a real ping jitter. */
        const double slack = strstr(command, "ping-lost-packets") ? 0.02 : 0;
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            const double figure = csv_number(expected, row, figures[i]);
            cr_expect_leq(fabs(csv_number(csv, 0, figures[i]) - figure), slack * figure, "%s of %s",
                          figures[i], command);
        }
    }
    shell_ok("test ! -e results");
}

Test(history, the_report_leaves_a_users_file_alone)
{
    const char *out =
        shell_ok("cp " FORMS "iso.csv history.csv && fibsim history history.csv --out . "
                 "&& cmp history.csv " FORMS "iso.csv && test -s history-survival.png");
    assert_contains(out, "'started_at' to 'resolved_at'");
    assert_contains(out, "1 huge outage dominates");
    assert_contains(shell_ok("cat history-summary.csv"), "\n6,6,0,2100,17080,70200,91800,60,\n");
    assert_contains(shell_ok("cat history-fits.csv"), "exponential:mean=17080s");
}

Test(history, a_ping_log_shows_its_share_and_goes_to_advise)
{
    const Outcome read = shell("fibsim history --csv " FORMS "probe-success-failed.log");
    cr_assert_float_eq(csv_number(read.out, 0, "up_share"), 5.0 / 11, 1e-10);
    cr_assert_eq(csv_number(read.out, 0, "resolution_s"), 600);
    assert_contains(read.err, "5 of 11 probes were up (45.454%)");
    assert_contains(read.err, "shorter outages are mostly missed");
    assert_contains(shell_ok("fibsim advise --csv --history " FORMS "probe-success-failed.log"),
                    "\nrecommended,");
    assert_refused("fibsim history - --up ok --duration-column 2", 2, "keep one way");
}

Test(history, options_override_for_every_command)
{
    shell_ok("printf 'kind;a;b\\nx;1,200;9\\ny;7;9\\nz;5;9\\n' > t.csv");
    const char *flags = "--duration-column A --unit m --decimal comma --resolution 0 --csv";
    const char *csv = shell_ok("cat t.csv | fibsim history - %s --where 'kind!=y'", flags);
    assert_contains(csv, "\n3,2,1,186,186,288.6,300,0,\n");
    const Outcome run = shell("fibsim run --trials 10 --policy fixed:base=1m --history t.csv %s "
                              "--where kind=y --where kind=z",
                              flags);
    cr_assert_eq(run.status, 0);
    cr_assert_eq(csv_number(run.out, 3, "exact"), 6);
    assert_contains(run.err, "'a' in minutes");
    assert_contains(run.err, "1 left out by --where (line 2)");
    csv = shell_ok("fibsim history --csv " FORMS "offsets.csv --start-column 3 "
                   "--end-column updated_at");
    cr_assert_eq(csv_number(csv, 0, "mean_s"), 2 * 86400);
    assert_refused("fibsim history t.csv --duration-column c", 2,
                   "'kind' (x), 'a' (1,200) and 'b' (9)");
    assert_refused("fibsim history t.csv --unit ft", 2, "choose s, ms");
    assert_refused("fibsim history", 2, "no file given");
}

Test(history, a_pattern_a_zone_and_an_encoding_reach_every_command)
{
    shell_ok("printf 'arr\\xeat 2031-03-09 01:50 > 2031-03-09 03:10\\nnoise\\n' > log");
    const Outcome run =
        shell("fibsim run --csv --trials 10 --policy fixed:base=1m --history log --resolution 0 "
              "--pattern 'arrêt (?<start>.*) > (?<end>.*)' --time-zone ET --encoding latin1");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(csv_number(run.out, 3, "exact"), 20);
}

Test(history, limits_are_refused_in_little_memory)
{
    shell_ok("truncate -s 1025M big.csv; (echo duration_s; head -n 10000001 <(yes 1)) > rows.csv; "
             "(echo a,duration_s; head -c 1048577 /dev/zero | tr '\\0' x; echo ,1) > cell.csv");
    static const char *const cases[][2] = {{"big", "1 GiB"},
                                           {"rows", "10,000,000 rows"},
                                           {"cell", "line 2 is over the limit of 1 MiB"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[128];
        snprintf(command, sizeof command, "%s fibsim history --csv %s.csv",
                 MEMORY_CAN_BE_CAPPED ? "ulimit -v 40000;" : "", cases[i][0]);
        assert_refused(command, 2, cases[i][1]);
    }
    if (MEMORY_CAN_BE_CAPPED)
        assert_refused("truncate -s -2 rows.csv; ulimit -v 40000; fibsim history --csv rows.csv", 1,
                       "out of memory");
}

Test(history, an_open_incident_is_skipped_even_with_a_duration_so_far)
{
    static const char *const ends[] = {"", "Ongoing"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *csv =
            shell_ok("printf '%%s\\n' %s,Duration '2024-03-01 10:00,2024-03-01 11:00,1h' "
                     "'2024-03-02 10:00,%s,30d' | fibsim history --csv -",
                     i ? "Start,End" : "'Time,Recovery time'", ends[i]);
        cr_assert(csv_number(csv, 0, "skipped") == 1 && csv_number(csv, 0, "mean_s") == 3600);
    }
}

Test(history, two_digit_years_may_come_first)
{
    shell_ok("printf '%%s\\n' start,end '24/03/01 23:00,24/03/02 01:00' > ymd.csv");
    assert_refused("fibsim history --csv ymd.csv", 2, "--date-order ymd");
    cr_assert_eq(csv_number(shell_ok("tr / - < ymd.csv | fibsim history --csv --date-order ymd -"),
                            0, "mean_s"),
                 7200);
}
