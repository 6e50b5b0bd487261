#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

TestSuite(fleet, .init = scratch_enter, .fini = scratch_leave);

/* A tenth of the default study's size. */
#define SMALL "fibsim fleet --clients 1000 --workers 5 --queue 1000 --arrival-rate 1 "

Test(fleet, shows_a_herd_a_collapse_and_a_recovery)
{
    const char *said = shell_ok(SMALL "--runs 3 | tr '\\n' ' '");
    assert_contains(said, "gets clients back soonest: 99% are back");
    assert_contains(said, "2 collapse the service and 2 overload the service with a herd");
    assert_contains(said, "try --cancel-on-timeout or --queue 80 or --budget 0.1.");
    const char *csv =
        shell_ok("cd results/fleet && test -s timelines.png -a -s timelines.svg && cat fleet.csv");
    assert_contains(csv, "policy,clients,metric,mean,ci_low,ci_high,runs");
    cr_assert_eq(csv_rows(csv), 6 * 11);
    cr_assert_str_eq(csv_cell(csv, 3, "metric"), "recovered_99");
    cr_assert_str_empty(csv_cell(csv, 3, "mean"));
    assert_contains(csv_cell(csv, 3, "note"), "3 of 3 runs");
}

Test(fleet, threads_change_nothing)
{
    static const char *const studies[] = {
        SMALL "--runs 5 --policy grpc --budget 0.1",
        "fibsim fleet --model contention --clients 7,3 --runs 400"};
    for (size_t i = 0; i < COUNT_OF(studies); i++)
        cr_assert_str_eq(shell_ok("%s --csv --threads 1", studies[i]),
                         shell_ok("%s --csv --threads 3", studies[i]));
}

Test(fleet, the_cap_that_it_finds_is_safe_and_a_lower_one_is_not)
{
    const char *csv = shell_ok(
        SMALL "--csv --runs 10 --find-cap --policy fibonacci:jitter=full --policy fixed:base=5s");
    const double cap = csv_number(csv, 0, "mean");
    cr_assert_str_eq(csv_cell(csv, 0, "metric"), "smallest_cap");
    cr_assert(csv_number(csv, 4, "mean") > 0 && csv_number(csv, 10, "mean") == 0);
    cr_assert_str_eq(csv_cell(csv, 12, "note"), "no cap is safe");
    const char *lower = shell_ok(SMALL "--csv --policy fibonacci:jitter=full,cap=%g", 0.85 * cap);
    cr_assert_gt(csv_number(lower, 9, "mean"), 0);
}

Test(fleet, contention_plots_against_clients)
{
    assert_contains(
        shell_ok(
            "fibsim fleet --model contention --clients 10,50 --runs 20 --out c | tr '\\n' ' '"),
        "makes the fewest calls");
    cr_assert_eq(csv_rows(shell_ok("test -s c/contention.png && cat c/fleet.csv")), 2 * 7 * 3);
}

Test(fleet, advise_points_to_a_next_step_that_works)
{
    assert_contains(shell_ok("fibsim advise && cat results/advise/report.html"),
                    "add --clients and --capacity");
    assert_contains(shell_ok("fibsim advise --clients 900 --capacity 10"), "jitter=");
}

Test(fleet, warns_of_a_short_horizon)
{
    assert_contains(shell_ok(SMALL "--csv --runs 1 --horizon 1m 2>&1 > /dev/null"),
                    "too short to tell");
}

Test(fleet, refuses_what_could_never_end)
{
    assert_refused("fibsim fleet --policy fixed:base=0", 2, "never advances");
    assert_refused("fibsim fleet --clients 10000001", 2, "limit is 10,000,000");
    assert_refused("fibsim fleet --arrival-rate 1e6", 2, "limit of 10,000,000");
    assert_refused("fibsim fleet --policy fixed:base=1ms", 2, "--force");
    assert_refused("fibsim fleet --policy fixed:base=1ns --force", 2, "retries a client");
    assert_refused("fibsim fleet --policy fixed:base=0,retries=1e8", 2, "--force");
    assert_refused("fibsim fleet --policy fibonacci:base=10us --timeout none --find-cap", 2,
                   "--force");
    assert_refused("fibsim fleet --policy fixed:base=10ms --clients 1e6 --workers 1 --queue 0 "
                   "--service-time 1us --recovery constant:time=1s",
                   2, "--force");
    assert_refused("fibsim fleet --model contention --clients 1e6", 2, "--force");
    assert_refused("fibsim fleet --model contention --queue 5", 2, "no server");
    assert_refused("fibsim fleet --model contnetion", 2, "did you mean contention?");
    assert_refused("fibsim fleet --clients 10,,20", 2, "whole number");
    assert_refused("fibsim fleet --workers 0", 2, "too small");
    assert_refused("fibsim fleet --capacity 0", 2, "too small");
    assert_refused("fibsim fleet --capacity 100 --workers 50", 2, "not both");
    assert_refused("fibsim fleet --max-load 0.8", 2, "add --find-cap");
    assert_refused("fibsim fleet --model contention --cancel-on-timeout", 2, "no server");
    assert_refused("fibsim fleet --model contention --policy fixed:timeout=40ms", 2, "time out");
    assert_refused("fibsim fleet --policy fixed:budget=10%", 2, "fibsim traffic");
    assert_refused("fibsim fleet --policy fixed:breaker=50%", 2, "fibsim traffic");
}

Test(fleet, a_policys_own_timeout_replaces_the_option)
{
    const char *command =
        SMALL "--csv --runs 2 --policy fixed:base=5s,jitter=full%s | cut -d'\"' -f3";
    const char *own = shell_ok(command, ",timeout=3s");
    cr_assert_str_eq(own, shell_ok(command, " --timeout 3s"));
    cr_assert_str_neq(own, shell_ok(command, ""));
}

/* The sleepers lose every client, and so more than the collapse does. */
Test(fleet, a_policy_that_collapses_the_service_ranks_last)
{
    assert_contains(shell_ok(SMALL "--runs 2 --policy fixed:base=5s,jitter=full --name storm "
                                   "--policy fixed:base=1h --name sleepers | tr '\\n' ' '"),
                    "Even with “sleepers”");
}

Test(fleet, the_verdict_names_the_real_cause)
{
    static const char *const cases[][2] = {
        {"--policy polly --policy envoy", "100% of them are not back"},
        {"--policy polly --policy grpc", "1 gives up on clients"},
        {"--policy grpc --service-time 2s --arrival-rate 1", "time out even without a queue"},
        {"--policy polly --arrival-rate 2000 --horizon 1s", "Arrivals alone are 200% of capacity"},
        {"--model contention --policy fixed:retries=0 --policy fixed", "1 gives up on clients"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            shell_ok("fibsim fleet --clients 20 --runs 2 %s | tr '\\n' ' '", cases[i][0]),
            cases[i][1]);
}

Test(fleet, says_first_that_none_works)
{
    static const char *const studies[] = {
        "--clients 100,20000 --workers 10 --queue 1000",
        "--clients 20 --policy polly --policy envoy --find-cap",
        "--model contention --policy fixed:retries=0 --policy fixed:retries=1"};
    for (size_t i = 0; i < COUNT_OF(studies); i++)
        assert_contains(shell_ok("fibsim fleet --runs 1 %s | grep . | sed -n 2p", studies[i]),
                        "None of these policies works");
}

Test(fleet, the_most_clients_may_be_joined_by_arrivals)
{
    const char *csv = shell_ok("fibsim fleet --csv --clients 1e7 --runs 1 --policy fixed:base=1h "
                               "--horizon 1s 2> /dev/null");
    cr_assert_str_eq(csv_cell(csv, 6, "metric"), "unfinished");
    cr_assert_eq(csv_number(csv, 6, "mean"), 1);
}

Test(fleet, only_a_certain_value_has_an_interval_of_no_width)
{
    const char *csv = shell_ok(SMALL "--csv --policy fibonacci:cap=1m");
    cr_assert_str_eq(csv_cell(csv, 5, "metric"), "gave_up");
    cr_assert_eq(csv_number(csv, 5, "ci_high"), 0);
    cr_assert_str_eq(csv_cell(csv, 9, "metric"), "collapsed");
    assert_near(csv_number(csv, 9, "ci_high"), 0.3085, 0.001, "Clopper and Pearson's, for 0 of 10");

    csv = shell_ok(SMALL "--csv --policy fixed:base=1m --arrival-rate 0");
    cr_assert_str_empty(csv_cell(csv, 7, "ci_high"));
    assert_contains(csv_cell(csv, 7, "note"), "every run gave the same value");
    csv = shell_ok(SMALL "--csv --policy grpc --recovery lognormal:median=1m,sigma=2");
    assert_contains(csv_cell(csv, 0, "note"), "too skewed");
}

Test(fleet, capacity_stands_for_whole_workers)
{
    static const char *const cases[][2] = {{"--capacity 100", "--workers 5"},
                                           {"--capacity 32", "--workers 2 --service-time 62.5ms"},
                                           {"--capacity 4", "--workers 1 --service-time 250ms"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(
            shell_ok("fibsim fleet --csv --clients 50 --queue 9 --runs 2 %s", cases[i][0]),
            shell_ok("fibsim fleet --csv --clients 50 --queue 9 --runs 2 %s", cases[i][1]));
}

/* The first run is the same whatever --runs, so the mean of two gives the second. */
Test(fleet, reports_the_worst_runs_peak)
{
    const double first = csv_number(shell_ok(SMALL "--csv --policy grpc --runs 1"), 7, "mean");
    const char *csv = shell_ok(SMALL "--csv --policy grpc --runs 2");
    const double second = 2 * csv_number(csv, 7, "mean") - first;
    cr_assert_neq(first, second);
    cr_assert_str_eq(csv_cell(csv, 10, "metric"), "peak_load_max");
    assert_near(csv_number(csv, 10, "mean"), first > second ? first : second, 1e-9, "the worse");
}

Test(fleet, max_load_raises_the_cap)
{
#define SEARCH SMALL "--runs 10 --find-cap --policy fibonacci:jitter=full "
    const char *any = shell_ok(SEARCH "--csv");
    const char *held = shell_ok(SEARCH "--csv --max-load 0.8");
    cr_assert_gt(csv_number(held, 0, "mean"), csv_number(any, 0, "mean"));
    cr_assert(csv_number(held, 11, "mean") <= 0.8 && csv_number(any, 11, "mean") > 1);
    assert_contains(shell_ok(SEARCH "| tr '\\n' ' '"), "At that cap the load reaches 1.");
    assert_contains(shell_ok(SEARCH "--max-load 1%% | tr '\\n' ' '"),
                    "within a load of 0.01 times capacity. With");
}
