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
    assert_worst_case("--attempt-time 2s fixed:base=1s,deadline=3.5s", "4,7.5\n");
    assert_worst_case("--attempt-time 1s fixed:retries=1,timeout=2s", "2,3\n");
    assert_worst_case("--attempt-time 0 fixed:retries=1,timeout=2s", "2,1\n");
    assert_worst_case("--attempt-time 3s fixed:retries=1,timeout=2s", "2,5\n");
    assert_worst_case("fixed:retries=2,timeout=5s fixed:retries=3,timeout=2s", "12,17 4,11\n");
    assert_worst_case("--attempt-time 2s exponential:deadline=30s,jitter=full", "inf,34\n");
    assert_worst_case("exponential:deadline=30s,jitter=full", "inf,30\n");
    assert_worst_case("fixed:retries=2 fibonacci", "inf,inf inf,inf\n");
    /* The inner call takes 0 to 6 s, so an outer retry can start every second. */
    assert_worst_case("--attempt-time 1s fixed:deadline=10s fixed:base=4s,jitter=full,retries=1",
                      "22,22 2,6\n");
    shell_ok("test ! -e results");
}

Test(explain, warns_of_an_inner_layer_that_defeats_an_outer_one)
{
    assert_contains(shell_ok("fibsim explain fixed:deadline=5s fixed:retries=9 | tr '\\n' ' '"),
                    "can take 9 s, which outlasts the 5 s limit");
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
             "b/explain.csv");
    assert_refused("fibsim explain", 2, "no policy");
    assert_refused("fibsim explain --attempt-time 5s fixed --attempt-time 2s fixed", 2, "timeout=");
    assert_refused("fibsim explain fixed --availability 99.9", 2, "write 99.9%");
    assert_refused("fibsim explain fixed --availability 100%", 2, "--failure-rate");
    assert_refused("fibsim explain fixed --failure-rate 100%", 2, "too large");
}

Test(explain, the_gates_fail_only_above_their_limits)
{
    const char *layers = "fixed:retries=2,timeout=5s fixed:retries=3,timeout=2s";
    shell_ok("fibsim explain --max-calls 12 --max-time 17s %s", layers);
    Outcome outcome = shell("fibsim explain --max-calls 11 %s", layers);
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out, "12 calls");
    assert_contains(outcome.err, "(12) are above --max-calls 11");
    outcome = shell("fibsim explain --csv --max-time 16.9s %s", layers);
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "(17 s) is above --max-time 16.9 s");
    cr_assert_eq(shell("fibsim explain --max-time 1000d fixed").status, 1);
}

Test(explain, says_what_its_figures_leave_out)
{
    assert_contains(shell("fibsim explain --csv fixed:retries=1,budget=10%%").err, "budget");
    assert_contains(shell("fibsim explain --csv fixed:retries=1").err, "waits alone");
    assert_contains(shell_ok("fibsim explain exponential:cap=none,retries=99"), "saturate");
    cr_assert_str_empty(shell("fibsim explain --csv fixed:retries=1,timeout=1s").err);
}
