#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(run, .init = scratch_enter, .fini = scratch_leave);

Test(run, the_default_study_writes_a_whole_report)
{
    cr_assert_leq(strtol(shell_ok("fibsim run | tee said | wc -l"), NULL, 10), 35);
    const char *said = shell_ok("tr '\\n' ' ' < said");
    assert_contains(said, "Fibonacci intervals do not minimise");
    assert_contains(said, "3.4 to 8 times as much as “every 10 s” on all 6 kinds of outage");
    assert_contains(said, "growing intervals win: fixed is 80% above");
    assert_contains(shell_ok("grep 'cover 3 days' results/simulate/report.html"), "Fibonacci 5%");
    assert_contains(shell_ok("grep -m 1 -o '<img alt=\"[^\"]*' results/simulate/report.html"),
                    "Attempts × time since the last retry");
    /* The first line of that plot ends at the exact cost of Fibonacci on uniform:max=10m. */
    assert_contains(shell_ok("grep -m 1 '^600' results/simulate/cost-by-recovery.dat"), "1767.3");
    const char *families = shell_ok("cat results/simulate/families.csv");
    static const double gaps[][4] = {{0.9, 0.9, 0.8, 0.9},
                                     {10.1, 4.9, 3.2, 4.9},
                                     {34.5, 2.6, 6.9, 9.1},
                                     {79.6, 1.4, 14.9, 18.7}};
    cr_assert_eq(csv_rows(families), 11 * 4);
    for (size_t i = 0; i < 16; i++) { /* sigma 1, 1.5, 2 and 2.5 */
        const double gap = csv_number(families, 8 * (1 + i / 4) + i % 4, "gap_pct");
        cr_assert(fabs(gap - gaps[i / 4][i % 4]) < 0.11, "gap %zu is %g", i, gap);
    }
    const char *summary = shell_ok("cat results/simulate/summary.csv");
    assert_contains(summary, "scenario,policy,metric,mean,ci_low,ci_high,exact,p50,p95,p99,gave_up,"
                             "trials\n");
    cr_assert_eq(csv_rows(summary), 6 * 3 * 5);
    cr_assert_str_eq(csv_cell(summary, 15, "scenario"), "uniform:max=10m");
    assert_near(csv_number(summary, 15, "exact"), 1767.306667, 1e-9, "cost");
    cr_assert_str_eq(shell_ok("grep -c '<img' results/simulate/report.html"), "5\n");
    shell_ok("cd results/simulate && for script in *.gp; do cp ${script%%gp}svg before && "
             "rm ${script%%gp}{svg,png} && gnuplot $script 2>&1 && cmp before ${script%%gp}svg && "
             "test -s ${script%%gp}png || exit 1; done");
}

static const char *said_by(const char *options)
{
    return shell_ok("fibsim run --trials 1e4 %s | tr -s ' \\n' ' '", options);
}

Test(run, the_verdict_follows_the_numbers)
{
    assert_contains(said_by("--recovery uniform:max=2s"), "Fibonacci has the least attempts");
    const char *tie = said_by("--policy fixed --policy linear:cap=1s --recovery uniform:max=10m");
    assert_lacks(tie, "soonest");
    assert_lacks(tie, "fewest");
    assert_contains(tie, "is back 500 ms after the service on average, with 300 retries");
}

Test(run, own_policies_are_told_by_lag_and_marked_on_each_measure)
{
    const char *said =
        said_by("--recovery heroku-incidents --policy fixed:base=23564s,retries=11 --name A "
                "--policy fibonacci:base=1118s,cap=none,retries=11 --name B");
    assert_contains(said, "“B” is back soonest");
    assert_contains(said, "“A” makes the fewest retries");
    assert_contains(shell_ok("fibsim run --trials 10 --recovery constant:time=5s --policy "
                             "fixed:base=6s --policy fixed:base=1s | tr -s ' '"),
                    "every 6 s 6 1 s * 1\n every 1 s * 5 * 0 s 5\n");
    assert_lacks(said, "best");
}

Test(run, giving_up_never_wins)
{
    const char *said = said_by("--policy fixed:retries=3 --policy exponential --name A --policy "
                               "fixed:retries=0 --name B --recovery uniform:max=10m");
    assert_contains(said, "“B” gives up on 100% of failed calls, and “A” on none");
    assert_lacks(said, "soonest");
}

/* At seed 2 one trial in a million gives up, and at seed 1 none does. */
Test(run, a_chance_of_giving_up_too_small_to_matter_decides_nothing)
{
    static const char study[] = "fibsim run --policy fixed:base=10s,deadline=42m --name A --policy "
                                "exponential:base=10m --recovery exponential:mean=3m";
    for (int seed = 1; seed <= 2; seed++)
        assert_contains(shell_ok("%s --seed %d | tr '\\n' ' '", study, seed),
                        "“A” is back soonest");
}

/* Retries start at 6, 14 and 22 s with the timeout, and at 6, 12, 18 and 24 s if attempts fail at
 * once. */
Test(run, a_spec_brings_its_timeout_unless_the_attempt_time_is_shorter)
{
    static const struct {
        const char *option;
        double gave_up, retries;
    } cases[] = {{"", 18 / 40.0, 46 / 22.0},
                 {"--attempt-time 9s", 18 / 40.0, 46 / 22.0},
                 {"--attempt-time 0", 16 / 40.0, 2.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *csv = shell_ok("fibsim run --csv --recovery uniform:max=40s --policy "
                                   "fixed:base=6s,timeout=2s,max-time=30s %s",
                                   cases[i].option);
        assert_near(csv_number(csv, 3, "exact"), cases[i].retries, 1e-10, "exact retries");
        assert_near(csv_number(csv, 3, "mean"), cases[i].retries, 0.003, "sampled retries");
        assert_near(csv_number(csv, 3, "gave_up"), cases[i].gave_up, 0.005, "gave up");
    }
    assert_refused("fibsim run --attempt-time 0 --attempt-time 2s", 2, "timeout=");
}

Test(run, figures_for_one_call_say_that_they_leave_out_budgets_and_breakers)
{
    static const char *const commands[] = {
        "run --trials 10 --recovery uniform:max=1m --policy",
        "libraries --trials 10 --recovery uniform:max=1m --policy", "schedule"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_contains(shell_ok("fibsim %s fixed:budget=10%%", commands[i]), "leave out budgets");
        assert_contains(shell("fibsim %s fixed:breaker=50%% --csv", commands[i]).err,
                        "leave out budgets");
        cr_assert_str_empty(shell("fibsim %s fixed --csv", commands[i]).err);
    }
}

Test(run, heavy_tails_are_named)
{
    assert_contains(shell_ok("fibsim run --trials 1e4 --recovery pareto:shape=0.8,min=10 | "
                             "tr '\\n' ' '"),
                    "infinite means");
    cr_assert_str_eq(csv_cell(shell_ok("cat results/simulate/summary.csv"), 0, "mean"), "inf");
}

Test(run, the_seed_fixes_every_byte_and_csv_writes_no_files)
{
    static const char study[] = "fibsim run --csv --trials 50000 --policy fibonacci:jitter=full";
    const char *one = shell_ok("%s --threads 1 --seed 18446744073709551615", study);
    cr_assert_str_eq(one, shell_ok("%s --threads 5 --seed 18446744073709551615", study));
    cr_assert_str_neq(one, shell_ok("%s --seed 4294967295", study));
    cr_assert_str_empty(csv_cell(one, 0, "exact"));
    shell_ok("test ! -e results");
}

Test(run, reads_a_history_in_either_form)
{
    shell_ok("printf 'started_at,resolved_at\\n2024-01-01T00:00:00Z,2024-01-01T01:02:00+01:00\\n"
             "2024-02-28T23:59:00Z,2024-02-29T00:03:00Z\\n' > times.csv; "
             "printf 'duration_s\\n120\\n240\\n' > seconds.csv");
    const char *csv = shell_ok("fibsim run --csv --trials 1000 --policy fixed:base=1m "
                               "--history times.csv --history seconds.csv");
    for (size_t first = 0; first <= 5; first += 5) {
        assert_near(csv_number(csv, first + 3, "exact"), 3.5, 1e-12, "retries");
        assert_near(csv_number(csv, first + 4, "exact"), 30, 1e-12, "lag");
    }
}

Test(run, bad_input_gets_one_line)
{
    assert_refused("fibsim", 2, "no command");
    assert_refused("fibsim rn", 2, "did you mean run?");
    assert_refused("fibsim run --trails 5", 2, "did you mean --trials?");
    assert_refused("fibsim run --trials 0", 2, "too small");
    assert_refused("fibsim run --trials -5", 2, "negative");
    assert_refused("fibsim run --trials nan", 2, "not a whole number");
    assert_refused("fibsim run --trials 1e13", 2, "limit");
    assert_refused("fibsim run --policy fibonaci", 2, "did you mean fibonacci?");
    assert_refused("fibsim run --policy fixed:base=0", 2, "never advances");
    assert_refused("fibsim run --policy list:delays=1/0,deadline=1m", 2, "never advances");
    assert_refused("fibsim run --policy fixed:base=1us,jitter=full", 2, "--force");
    assert_refused("fibsim run --trials 1e12", 2, "--force");
    assert_refused(
        "fibsim run --trials 100 --policy linear:base=1ns --recovery pareto:shape=1.1,min=106751d",
        2, "--force");
    assert_refused("fibsim run --recovery uniform", 2, "max is missing");
    assert_refused("fibsim run --availability 99% --recovery pareto:shape=1,min=1", 2, "above 1");
    assert_refused("fibsim explain fixed --availability 99% --recovery pareto:shape=1,min=1", 2,
                   "above 1");
    assert_refused("fibsim run --history absent.csv", 2, "absent.csv");
    shell_ok("test ! -e results");
}

Test(run, without_gnuplot_the_tables_are_saved_and_can_be_drawn_later)
{
    const Outcome outcome =
        shell("PATH=/nowhere \"$(command -v fibsim)\" run --trials 100 --out r");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "the tables are saved");
    shell_ok(
        "test -s r/summary.csv && (cd r && gnuplot cost.gp) && fibsim run --trials 100 --out r");
}

Test(run, schedule_lists_windows_until_the_policy_gives_up)
{
    cr_assert_str_eq(shell_ok("fibsim schedule exponential:jitter=equal,deadline=7s --csv"),
                     "retry,delay_s,min_s,max_s,at_s\n1,1,0.5,1,1\n2,2,1,2,3\n3,4,2,4,7\n");
    cr_assert_str_eq(shell_ok("fibsim schedule fixed:jitter=decorrelated,cap=5s --count 2 --csv"),
                     "retry,delay_s,min_s,max_s,at_s\n1,,1,3,\n2,,1,5,\n");
    cr_assert_eq(csv_rows(shell_ok("fibsim schedule fixed:base=0 --csv")), 20);
    assert_contains(shell_ok("fibsim schedule fibonacci:retries=3"), "gives up");
    assert_refused("fibsim schedule", 2, "no policy");
}
