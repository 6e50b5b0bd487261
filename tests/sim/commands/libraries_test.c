#include "sim/model/walk.h"
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(libraries, .init = scratch_enter, .fini = scratch_leave);

Test(libraries, the_longest_effort_is_the_last_possible_retry)
{
    static const struct {
        const char *spec;
        double seconds;
    } cases[] = {{"aws-standard", 3},    {"cenkalti", 900},
                 {"linux-tcp", 804.6},   {"npm-retry", 1023},
                 {"sidekiq", 1763395},   {"fixed:base=2,deadline=7", 6},
                 {"fixed:retries=0", 0}, {"exponential:deadline=5", 3},
                 {"grpc", INFINITY}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fibretry_policy policy = policy_of(cases[i].spec);
        assert_near(walk_latest_retry(&policy, 0), cases[i].seconds, 1e-12, cases[i].spec);
    }
}

Test(libraries, the_report_ranks_giving_up_last)
{
    assert_contains(
        shell_ok("fibsim libraries --trials 1e4 && test -s results/libraries/lag-2.png"),
        "grpc (reconnect backoff)");
    const char *csv = shell_ok("cat results/libraries/libraries.csv");
    cr_assert_eq(csv_rows(csv), 42);
    for (size_t row = 1; row < 21; row++)
        cr_assert_leq(csv_number(csv, row - 1, "gave_up"), csv_number(csv, row, "gave_up"));
    assert_contains(csv, "uniform:max=30s,polly,6,0.8,2,1\n");
}

/* After 2 s attempts and 6 s delays, retries start at 6, 14 and 22 s. The next wait would reach
 * max-time. */
Test(libraries, timeouts_and_max_time_count)
{
    static const char spec[] = "fixed:base=6s,timeout=2s,max-time=30s";
    assert_contains(
        shell_ok("fibsim libraries --trials 10 --recovery uniform:max=40s --csv --policy %s", spec),
        "max-time=30s\",22,0.45,");
    cr_assert_str_eq(shell_ok("fibsim schedule --csv %s", spec),
                     "retry,delay_s,min_s,max_s,at_s\n1,6,6,6,6\n2,6,6,6,14\n3,6,6,6,22\n");
    assert_contains(shell_ok("fibsim schedule %s", spec), "would pass max-time");
}

Test(libraries, every_preset_is_listed_with_a_spec_that_means_the_same)
{
    const char *csv = shell_ok("fibsim presets --csv");
    assert_contains(csv, "name,policy,source,note\n");
    cr_assert_eq(csv_rows(csv), 21);
    for (size_t row = 0; row < csv_rows(csv); row++)
        cr_assert_str_eq(shell_ok("fibsim schedule --csv %s", csv_cell(csv, row, "name")),
                         shell_ok("fibsim schedule --csv %s", csv_cell(csv, row, "policy")));
    assert_refused("fibsim schedule kublet", 2, "did you mean kubelet?");
}

/* On average, e draws from [0, 1] first sum to over 1, so e - 1 = 1.72 retries fit the deadline. */
Test(libraries, a_schedule_says_how_many_retries_jitter_fits_before_a_deadline)
{
    const char *out = shell_ok("fibsim schedule fixed:jitter=full,deadline=1s");
    assert_contains(out, "about 1.7 retries");
    assert_lacks(out, "Then it gives up");
    assert_contains(shell_ok("fibsim schedule fixed:base=2ms,jitter=full,deadline=1h"),
                    "about 3,600,000 retries");
    assert_contains(shell_ok("fibsim schedule fixed:jitter=full,max-time=1s"), "about 1.7 retries");
    assert_contains(shell_ok("fibsim schedule fixed:base=2us,jitter=full,deadline=1h"),
                    "about 3,600,000,000 retries");
}

Test(libraries, the_verdict_counts_by_exact_values_whatever_the_sample)
{
    assert_contains(shell_ok("fibsim libraries --trials 1 --recovery github-incidents --policy "
                             "fixed:base=10s,retries=3 --name ours | tr '\\n' ' '"),
                    "On GitHub's incidents, 12 of 21 library defaults usually give up");
}
