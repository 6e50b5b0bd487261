/* What users may have stored with release 1.0. Add to these; never change them. */
#include "bench/baseline.h"
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

TestSuite(stored, .init = scratch_enter, .fini = scratch_leave);

Test(stored, specs_keep_their_meaning)
{
    static const char *const cases[][2] = {
        {"fixed", "1,1,1,1,1\n2,1,1,1,2\n3,1,1,1,3\n"},
        {"linear:base=30m,jitter=full",
         "1,1800,0,1800,1800\n2,3600,0,3600,5400\n3,3600,0,3600,9000\n"},
        {"exponential:factor=3,cap=4s,jitter=50%,overshoot=yes",
         "1,1,0.5,1.5,1\n2,3,1.5,4.5,4\n3,4,2,6,8\n"},
        {"Fibonacci: start=4, retries=2, jitter=equal", "1,3,1.5,3,3\n2,5,2.5,5,8\n"},
        {"list:delays=250ms/1h30m,deadline=2h",
         "1,0.25,0.25,0.25,0.25\n2,5400,5400,5400,5400.25\n"},
        {"kubelet:cap=15s,retries=none", "1,10,10,10,10\n2,15,15,15,25\n3,15,15,15,40\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(shell_ok("fibsim schedule --csv --count 3 '%s' | tail -n +2", cases[i][0]),
                         cases[i][1]);
}

Test(stored, a_baseline_opens_whole)
{
    const char *csv =
        shell_ok("cp \"$SOURCE/tests/stored/timings-1.0.csv\" old.csv && cat old.csv");
    Timings timings = {0};
    cr_assert(baseline_read("work/old.csv", &timings, &(Error){0}));
    cr_assert(timings.count == 5 && timings.count == csv_rows(csv));
    for (size_t row = 0; row < timings.count; row++) {
        cr_assert_str_eq(timings.rows[row].algorithm, csv_cell(csv, row, "algorithm"));
        assert_near((double)timings.rows[row].n, csv_number(csv, row, "n"), 0, "n");
        assert_near(timings.rows[row].ns.median, csv_number(csv, row, "median_ns"), 0, "median");
    }
    g_free(timings.rows);
}
