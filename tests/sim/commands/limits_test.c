/* Advice under limits and goals. */
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { RECOMMENDED, OPTIMAL, FIXED, LINEAR, FIBONACCI, EXPONENTIAL };

TestSuite(advise_limits, .init = scratch_enter, .fini = scratch_leave);

static const char *advise(const char *options)
{
    return shell_ok("fibsim advise --csv %s", options);
}

Test(advise_limits, known_values)
{
    const char *csv = advise("--recovery uniform:max=100 --max-retries 4 --max-time 100");
    assert_near(csv_number(csv, OPTIMAL, "objective_s"), 14.975, 1e-5, "uniform");
    cr_assert_str_eq(csv_cell(csv, FIXED, "policy"), "fixed:base=25s,retries=4");

    csv = advise("--recovery heroku-incidents --max-retries 11 --max-time 3d --caller connection "
                 "--failure-rate 0");
    assert_near(csv_number(csv, OPTIMAL, "objective_s"), 4543, 2e-4, "optimum");
    assert_near(csv_number(csv, EXPONENTIAL, "objective_s"), 4634, 3e-4, "exponential");
    assert_near(csv_number(csv, FIBONACCI, "objective_s"), 4675, 3e-4, "Fibonacci");
    cr_assert_leq(csv_number(csv, FIXED, "objective_s"), 20629);

    csv = advise("--recovery heroku-incidents --max-retries 11 --max-time 3d --failure-rate 0");
    assert_near(csv_number(csv, OPTIMAL, "objective_s"), 42425, 1e-4, "optimum");
    assert_near(csv_number(csv, OPTIMAL, "gave_up"), 0.0143, 0.003, "gave up");
    assert_near(csv_number(csv, EXPONENTIAL, "objective_s"), 42432, 1e-4, "exponential");
}

Test(advise_limits, a_flaky_service_gets_a_few_jittered_retries_that_back_off)
{
    static const char payment[] = "--attempt-time 2s --failure-rate 2% --max-time 30s";
    const char *csv = advise(payment);
    const fibretry_policy policy = policy_of(csv_cell(csv, RECOMMENDED, "policy"));
    cr_assert(policy.jitter == FIBRETRY_JITTER_EQUAL && policy.base_ns >= SECOND / 10);
    cr_assert(policy.retries >= 2 && policy.retries <= 4 && policy.factor >= 1.5);
    cr_assert_leq(csv_number(csv, RECOMMENDED, "objective_s"), 1.01 * 14.75);
    const char *said = shell_ok("fibsim advise %s | tr '\\n' ' '", payment);
    assert_contains(said, "still loses 997 calls per million");
    assert_contains(said, "idempotency key");
    assert_contains(said, ",timeout=2s,max-time=30s");
    assert_contains(said, "random moments");
    assert_contains(said, "With no --history, this is for GitHub");
}

Test(advise_limits, jitter_is_tuned_in_place)
{
    /* Full jitter has a mean lag of base / 3, and 2 E[T] / base retries. */
    const char *csv = advise("--recovery exponential:mean=1h --jitter full --retry-price 1");
    assert_near((double)policy_of(csv_cell(csv, FIXED, "policy")).base_ns / 1e9, sqrt(6 * 3600),
                0.08, "base");
    assert_near(csv_number(csv, RECOMMENDED, "objective_s"), 2 * sqrt(2400) + 2.0 / 3, 0.015,
                "objective");
    assert_contains(csv_cell(csv, RECOMMENDED, "policy"), "jitter=full");
}

Test(advise_limits, goals_are_met_as_well_as_can_be)
{
    const char *csv = advise(
        "--recovery constant:time=1m --recovery constant:time=10m --mean-lag 10s --jitter none");
    cr_assert_leq(csv_number(csv, RECOMMENDED, "lag_s"), 10);
    assert_near(csv_number(csv, RECOMMENDED, "retries"), 1.5, 1e-9, "retries");
    csv = advise("--history \"$SOURCE/docs/examples/invented-incidents.csv\" --mean-lag 1d");
    cr_assert_leq(csv_number(csv, RECOMMENDED, "lag_s"), 86400);
    assert_near(csv_number(advise("--recovery uniform:max=1h --mean-lag 45m --jitter none"),
                           RECOMMENDED, "retries"),
                1, 0, "retries");
    assert_contains(csv_cell(advise("--recovery constant:time=1m --mean-lag 0 --jitter none"),
                             RECOMMENDED, "policy"),
                    ":base=1m");
    csv = advise("--recovery constant:time=7 --recovery constant:time=60 --recovery "
                 "constant:time=71 --mean-lag 0 --jitter none");
    assert_near(csv_number(csv, RECOMMENDED, "lag_s"), 0, 0, "lag");
    cr_assert_str_eq(
        advise("--recovery exponential:mean=1m --recovery pareto:shape=0.5,min=1s --weight 0"),
        advise("--recovery exponential:mean=1m"));
    /* On exponential outages no schedule beats a fixed interval. */
    csv = advise("--recovery exponential:mean=100 --mean-retries 5");
    assert_near(csv_number(csv, OPTIMAL, "lag_s"), -500 * log(0.8) - 100, 0.006, "lag");
    cr_assert_leq(csv_number(csv, RECOMMENDED, "lag_s"), 1.1 * csv_number(csv, OPTIMAL, "lag_s"));
}

Test(advise_limits, refuses_what_cannot_be_met)
{
    assert_refused("fibsim advise --max-time 3s --attempt-time 2s", 2, "--max-time 4.12s");
    advise("--max-time 4.12s --attempt-time 2s");
    assert_refused(
        "fibsim advise --max-time 1s --attempt-time 2s --failure-rate 1% --availability 99%", 2,
        "--max-time 4.12s");
    advise("--max-time 4.12s --attempt-time 2s --failure-rate 1%");
    assert_refused("fibsim advise --max-retries 3 --mean-lag 1m", 2, "giving up would meet it");
    assert_refused("fibsim advise --give-up-price 1h", 2, "needs a limit");
    assert_refused("fibsim advise --jitter ful", 2, "full");
    assert_refused("fibsim advise --recovery pareto:shape=1.5,min=1 --availability 99%", 2,
                   "shape above 2");
}

static const char *pick(Random *random, const char *const *choices, size_t count)
{
    return choices[random_bits(random) % count];
}

static void add_any_setting(char *options, size_t size, Random *random)
{
    static const char *const recoveries[] = {"uniform:max=10m",
                                             "heroku-incidents",
                                             "constant:time=90s",
                                             "exponential:mean=5s",
                                             "weibull:shape=0.6,scale=1m",
                                             "pareto:shape=3,min=20s",
                                             "constant:time=10s --recovery uniform:min=1m,max=5m"};
    static const char *const calls[] = {"", "", "--availability 99%",
                                        "--failure-rate 5% --availability 99%",
                                        "--failure-rate 30% --availability 100%"};
    static const char *const jitters[] = {
        "", "", "", "--jitter full", "--jitter 25%", "--jitter decorrelated"};
    snprintf(options, size, "--recovery %s %s %s", pick(random, recoveries, COUNT_OF(recoveries)),
             pick(random, calls, COUNT_OF(calls)), pick(random, jitters, COUNT_OF(jitters)));
}

Test(advise_limits, any_limit_that_is_accepted_is_kept)
{
    Random random = random_stream(1, STREAM_JITTER, 0);
    for (int i = 0; i < 40; i++) {
        char options[256];
        add_any_setting(options, sizeof options, &random);
        const double attempt = i % 2 ? round(20 * random_unit(&random)) / 10 : 0;
        const double time = round(5 * pow(1e4, random_unit(&random)));
        const double retries = i % 3 ? round(pow(100, random_unit(&random))) : 1e9;
        const char *csv =
            shell_ok("fibsim advise --csv %s --attempt-time %g --max-time %g --max-retries %g",
                     options, attempt, time, retries);
        for (size_t row = 0; row < csv_rows(csv); row++) {
            const char *spec = csv_cell(csv, row, "policy");
            const char *worst =
                shell_ok("fibsim explain --csv --attempt-time %g %s", attempt, spec);
            cr_assert(csv_number(worst, 0, "max_time_s") <= time &&
                          csv_number(worst, 0, "max_calls") <= retries + 1,
                      "%s: %s", options, spec);
            cr_assert(strlen(spec) < 100 || row == OPTIMAL, "%s: %s", options, spec);
        }
    }
}

Test(advise_limits, any_goal_that_is_accepted_is_met)
{
    Random random = random_stream(2, STREAM_JITTER, 0);
    int accepted = 0;
    for (int i = 0; i < 24; i++) {
        char options[256];
        add_any_setting(options, sizeof options, &random);
        const double goal = round(10 * pow(i % 2 ? 3000 : 30, random_unit(&random))) / 10;
        const Outcome outcome =
            shell("fibsim advise --csv %s --mean-%s %g", options, i % 2 ? "lag" : "retries", goal);
        accepted += outcome.status == 0;
        if (outcome.status == 0)
            cr_assert(csv_number(outcome.out, RECOMMENDED, i % 2 ? "lag_s" : "retries") <=
                          goal * (1 + 1e-9),
                      "%s %g", options, goal);
        else
            assert_contains(outcome.err, "the nearest goal is");
    }
    cr_assert_geq(accepted, 20);
}
