#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

TestSuite(explain, .init = scratch_enter, .fini = scratch_leave);

static void assert_worst_case(const char *arguments, const char *calls_and_times)
{
    cr_assert_str_eq(
        shell_ok("fibsim explain --csv %s | sed 1d | rev | cut -d, -f5,6 | rev | xargs", arguments),
        calls_and_times, "%s", arguments);
}

Test(explain, calls_and_times_multiply_through_layers)
{
    assert_worst_case("--attempt-time 2s fixed:retries=3 fixed:retries=3 fixed:retries=3",
                      "64,191 16,47 4,11\n");
    assert_worst_case("--attempt-time 2s fixed:retries=0", "1,2\n");
    assert_worst_case("--attempt-time 2s exponential:deadline=30s", "5,25\n");
    assert_worst_case("--attempt-time 2s exponential:deadline=30s,jitter=full", "17,34\n");
    assert_worst_case("exponential:deadline=30s,jitter=full", "inf,30\n");
    assert_worst_case("fixed:retries=2 fibonacci", "inf,inf inf,inf\n");
    /* The inner call takes 2 to 6 s, so outer retries can start at 1, 4, 7 and 10 s. */
    assert_worst_case("--attempt-time 1s fixed:deadline=10s fixed:base=4s,jitter=full,retries=1",
                      "10,22 2,6\n");
    shell_ok("test ! -e results");
}

Test(explain, warns_of_an_inner_layer_that_defeats_an_outer_one)
{
    assert_contains(shell_ok("fibsim explain fixed:deadline=5s fixed:retries=9 | tr '\\n' ' '"),
                    "can take 9 s, which outlasts the 5 s deadline");
    assert_contains(shell_ok("fibsim explain fixed:retries=2 fibonacci"), "never stops");
    assert_lacks(shell_ok("fibsim explain fixed:deadline=10s fixed:retries=9"), "Warning");
}

Test(explain, gives_the_chances_on_a_recovery_and_a_report_only_when_asked)
{
    const char *csv =
        shell_ok("fibsim explain --csv exponential:retries=6 --recovery uniform:max=100");
    assert_near(csv_number(csv, 0, "gave_up"), 0.37, 1e-9, "gave up");
    assert_near(csv_number(csv, 0, "elapsed_p99_s"), 63, 0, "p99");
    csv = shell_ok("fibsim explain --csv fixed --recovery uniform:max=100.8");
    assert_near(csv_number(csv, 0, "elapsed_p50_s"), 51, 0, "p50");
    assert_contains(shell_ok("fibsim explain fixed:retries=1 --availability 100%% --failure-rate "
                             "10%% | tr '\\n' ' '"),
                    "10% of failed calls (1% of all calls)");
    shell_ok("test ! -e results; fibsim explain grpc --recovery uniform:max=1m --out a; test -s "
             "a/through.png; fibsim explain fixed:retries=1 fixed:retries=1 --out b; test -s "
             "b/layers.png");
    assert_refused("fibsim explain", 2, "no policy");
    assert_refused("fibsim explain fixed --availability 99.9", 2, "write 99.9%");
    assert_refused("fibsim explain fixed --availability 100%", 2, "--failure-rate");
    assert_refused("fibsim explain fixed --failure-rate 100%", 2, "too large");
}
