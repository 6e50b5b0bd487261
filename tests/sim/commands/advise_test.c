#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { RECOMMENDED, OPTIMAL, FIXED, LINEAR, FIBONACCI, EXPONENTIAL, GIVEN };

TestSuite(advise, .init = scratch_enter, .fini = scratch_leave);

static double scored_by_run(const char *policy, const char *outages, double price)
{
    const char *csv = shell_ok("fibsim run --csv --trials 10 --policy '%s' %s", policy, outages);
    return csv_number(csv, 4, "exact") + price * csv_number(csv, 3, "exact");
}

static void write_history(const char *name, const char *spec, size_t count, uint64_t seed)
{
    const Recovery recovery = recovery_of(spec);
    Random random = random_stream(seed, STREAM_RECOVERY, 0);
    g_autoptr(GString) seconds = g_string_new("");
    for (size_t i = 0; i < count; i++) {
        double ns = 0;
        recovery_sample_ns(&recovery, &random, &ns, 1);
        g_string_append_printf(seconds, " %.0f", 60 * ceil(ns / 60e9));
    }
    shell_ok("printf '%%s\\n' duration_s%s > %s", seconds->str, name);
}

Test(advise, every_row_is_a_spec_that_run_scores_the_same)
{
    const char *csv = shell_ok("fibsim advise --csv --recovery heroku-incidents --failure-rate 0 "
                               "--jitter none --policy kubelet");
    assert_contains(csv, "kind,policy,retries,lag_s,objective_s,gap_pct,heldout_s");
    static const char *const kinds[] = {"recommended", "optimal", "tuned", "tuned",
                                        "tuned",       "tuned",   "given"};
    cr_assert_eq(csv_rows(csv), COUNT_OF(kinds));
    for (size_t row = 0; row < COUNT_OF(kinds); row++) {
        cr_assert_str_eq(csv_cell(csv, row, "kind"), kinds[row]);
        assert_near(scored_by_run(csv_cell(csv, row, "policy"), "--recovery heroku-incidents", 30),
                    csv_number(csv, row, "objective_s"), 1e-9, kinds[row]);
        cr_assert_geq(csv_number(csv, row, "gap_pct"), 0);
        cr_assert_str_empty(csv_cell(csv, row, "heldout_s"));
    }
    shell_ok("fibretry --policy '%s' -- true", csv_cell(csv, RECOMMENDED, "policy"));
}

Test(advise, jittered_advice_scores_as_run_samples_it)
{
    const char *csv = shell_ok("fibsim advise --csv --recovery heroku-incidents --failure-rate 0");
    const char *run = shell_ok("fibsim run --csv --recovery heroku-incidents --policy %s",
                               csv_cell(csv, RECOMMENDED, "policy"));
    assert_near(csv_number(csv, RECOMMENDED, "retries"), csv_number(run, 3, "mean"), 0.01,
                "retries");
    assert_near(csv_number(csv, RECOMMENDED, "lag_s"), csv_number(run, 4, "mean"), 0.01, "lag");
}

Test(advise, holds_on_outages_that_it_has_not_seen)
{
    static const char truth[] = "--recovery lognormal:median=50m,sigma=1.4";
    write_history("seen.csv", truth + sizeof "--recovery", 400, 1);
    const char *csv =
        shell_ok("fibsim advise --csv --jitter none --failure-rate 0 --history seen.csv");
    const char *ideal = shell_ok("fibsim advise --csv --jitter none %s", truth);
    const double delivered = scored_by_run(csv_cell(csv, RECOMMENDED, "policy"), truth, 30);
    assert_near(delivered, scored_by_run(csv_cell(ideal, RECOMMENDED, "policy"), truth, 30), 0.02,
                "the advice");
    assert_near(scored_by_run(csv_cell(csv, OPTIMAL, "policy"), truth, 30),
                csv_number(ideal, OPTIMAL, "objective_s"), 0.02, "the optimum");
    assert_near(csv_number(csv, RECOMMENDED, "heldout_s"), delivered, 0.1, "held out");
    cr_assert_str_eq(
        csv,
        shell_ok(
            "fibsim advise --csv --jitter none --failure-rate 0 --history seen.csv --threads 1"));
}

Test(advise, meets_a_goal_or_names_the_nearest)
{
    const char *csv = shell_ok("fibsim advise --csv --mean-retries 10");
    assert_near(csv_number(csv, OPTIMAL, "retries"), 9.99, 0.001, "retries");
    csv = shell_ok("fibsim advise --csv --mean-lag 1m");
    assert_near(csv_number(csv, OPTIMAL, "lag_s"), 59.9, 0.0016, "lag");
    assert_refused("fibsim advise --csv --recovery uniform:max=1m --mean-retries 0.5", 2,
                   "the nearest goal is --mean-retries 1\n");
    const Outcome refusal = shell("fibsim advise --csv --mean-lag 0");
    cr_assert_eq(refusal.status, 2);
    assert_contains(refusal.err, "the nearest goal is --mean-lag ");
    shell_ok("fibsim advise --csv %s", strstr(refusal.err, "goal is ") + strlen("goal is "));
}

Test(advise, mixes_by_weight)
{
    const char *csv =
        shell_ok("fibsim advise --csv --recovery uniform:max=10 --weight 3 --recovery "
                 "uniform:max=1000 --policy fixed:base=10 --policy fixed:retries=10");
    assert_near(csv_number(csv, GIVEN, "retries"), 0.75 + 0.25 * 50.5, 1e-12, "retries");
    assert_near(csv_number(csv, GIVEN + 1, "gave_up"), 0.25 * 0.99, 1e-12, "gave up");
    cr_assert_str_empty(csv_cell(csv, GIVEN + 1, "objective_s"));
}

Test(advise, warns_of_few_outages_and_of_missing_blips)
{
    for (size_t count = 1; count <= 7; count += 3) {
        write_history("few.csv", "exponential:mean=1h", count, 1);
        const Outcome outcome = shell("fibsim advise --csv --history few.csv");
        cr_assert_eq(outcome.status, 0);
        assert_contains(outcome.err, "too few for more than a rough guess");
        assert_contains(outcome.err, "adds 9 blips");
    }
    assert_lacks(
        shell_ok("fibsim advise --csv --history few.csv --recovery exponential:mean=5s 2>&1"),
        "blips");
}

Test(advise, writes_its_report)
{
    const char *said =
        shell_ok("fibsim advise --history \"$SOURCE/docs/examples/invented-incidents.csv\" "
                 "--policy grpc | tr '\\n' ' '");
    assert_contains(said, "Change to ");
    assert_contains(shell_ok("cat results/advise/report.html"), "invented-incidents.csv, smoothed");
    shell_ok("cd results/advise && test -s frontier.png -a -s through.svg -a -s advice.csv");
}

Test(advise, refuses_what_has_no_answer)
{
    assert_refused("fibsim advise --csv --recovery pareto:shape=1,min=1", 2, "infinite mean");
    assert_refused("fibsim advise --retry-price 0", 2, "too small");
    assert_refused("fibsim advise --retry-price 1 --mean-lag 1", 2, "keep one");
    assert_refused("fibsim advise --caller connection --rate 5", 2, "--caller request");
    assert_refused("fibsim advise --caller conection", 2, "connection");
    assert_refused("fibsim advise --attempt-time 1s --attempt-time 2s", 2, "timeout=");
    assert_refused("fibsim advise --weight 2", 2, "after a --recovery");
    assert_refused("fibsim advise --csv --recovery uniform:max=1 --weight 0", 2,
                   "every --weight is 0");
    assert_refused("fibsim advise --csv --policy fixed:base=0", 2, "never advances");
}

Test(advise, finds_a_leap_between_two_kinds_of_outage)
{
    const char *csv = shell_ok(
        "fibsim advise --csv --recovery constant:time=10s --weight 9 --recovery constant:time=1h");
    assert_near(csv_number(csv, EXPONENTIAL, "objective_s"), 30 * 1.1, 1e-4, "objective");
}

Test(advise, a_family_that_cannot_gain_by_growing_scores_as_the_fixed_interval)
{
    const char *csv = shell_ok("fibsim advise --csv --recovery gamma:shape=1e6,scale=1ms");
    for (size_t row = LINEAR; row <= EXPONENTIAL; row++)
        assert_near(csv_number(csv, row, "objective_s"), csv_number(csv, FIXED, "objective_s"),
                    1e-3, "objective");
}

/* Of GitHub's incidents, 4.5 in a million end within 30 s: that saves less than a retry's price. */
Test(advise, where_no_retry_pays_the_optimum_makes_none)
{
    const char *csv = shell_ok("fibsim advise --csv --max-time 30s --attempt-time 2s "
                               "--failure-rate 0 --caller connection");
    cr_assert_eq(csv_number(csv, OPTIMAL, "retries_made"), 0);
    assert_near(csv_number(csv, OPTIMAL, "gap_pct"), 0, 0, "the optimum's gap");
}

Test(advise, a_probe_log_gives_its_own_availability)
{
    shell_ok("awk 'BEGIN { for (i = 0; i < 400; i++) "
             "print 1700000000 + 10 * i \",\" (i %% 40 == 5 || i %% 40 == 6 ? \"down\" : \"up\") "
             "}' > probes.csv");
    const char *job = "fibsim advise --csv --history probes.csv --failure-rate 2% --max-time 30s";
    const char *assumed = shell_ok("%s", job);
    cr_assert_str_eq(assumed, shell_ok("%s --availability 0.95", job));
    cr_assert_str_neq(assumed, shell_ok("%s --availability 0.999", job));
}

Test(advise, a_filter_that_leaves_no_row_is_blamed)
{
    shell_ok("printf 'kind,duration_s\\nmajor,60\\nminor,90\\n' > two.csv");
    assert_refused("fibsim advise --history two.csv --where kind=majr", 2, "2 left out by --where");
}

Test(advise, the_optimum_is_best_for_calls_that_meet_a_heavy_tail)
{
    const char *csv = shell_ok("fibsim advise --csv --availability 99.9%% --mean-retries 4 "
                               "--history \"$SOURCE/docs/examples/invented-incidents.csv\"");
    cr_assert_lt(csv_number(csv, OPTIMAL, "gap_pct"), 0.1);
}
