#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(traffic, .init = scratch_enter, .fini = scratch_leave);

/* The default study, at a tenth of its size. */
#define SMALL "fibsim traffic --rate 100 --workers 6 --queue 200 --clients 10 --runs 3 "
#define STORM "fixed:base=100ms,retries=3,timeout=1s"
#define ONE_LINE " | tr '\\n' ' '"

Test(traffic, finds_the_collapse_its_remedies_and_the_best_stack)
{
    const char *said = shell_ok(SMALL "--fault errors=40%% --fault down" ONE_LINE);
    assert_contains(said, "“×2” and “Fibonacci” can keep the service down");
    assert_contains(said, "outlasts the fault (errors=40%).");
    assert_contains(said, "it recovers with any one of these, the best first: twice the capacity "
                          "(12 workers), cancelling timed-out calls (--cancel-on-timeout), a queue "
                          "of 60 (--queue 60) or a 10% retry budget (budget=10%).");
    assert_contains(said, "lost with “Fibonacci with a budget” under errors=40%");
    assert_contains(said, "more requests than ×2");
    const char *csv = shell_ok("cd results/traffic && test -s timeline.png -a -s timeline-2.svg -a "
                               "-s remedies.csv && cat traffic.csv");
    assert_contains(csv, "fault,policy,metric,mean,ci_low,ci_high,runs,note\n");
    assert_contains(csv, ",recovery,,,,3,it collapsed in 3 of 3 runs\n");
}

/* Two budgets of 10% still allow 121 calls a second, and the service takes 120. */
Test(traffic, says_which_remedies_do_not_work)
{
    assert_contains(shell_ok(SMALL
                             "--queue 400 --fault slow=9 --policy 'fixed:base=0,retries=3>" STORM
                             "'" ONE_LINE),
                    "first: cancelling timed-out calls (--cancel-on-timeout) or a queue of 60 "
                    "(--queue 60); but not with a 10% retry budget (budget=10%), twice the "
                    "capacity (12 workers) or retries in layer 2 only.");
}

Test(traffic, a_long_stacks_label_shows_every_layer)
{
    assert_contains(shell_ok(SMALL "--fault down --policy '" STORM ">" STORM ">" STORM
                                   "' | grep '^  down' | tr -cd '>'"),
                    ">>");
}

Test(traffic, a_seed_fixes_every_byte_on_any_number_of_threads)
{
    const char *alone = shell_ok(SMALL "--csv --threads 1");
    cr_assert_str_eq(alone, shell_ok(SMALL "--csv --threads 7"));
    cr_assert_str_neq(alone, shell_ok(SMALL "--csv --seed 2"));
}

Test(traffic, other_ways_to_say_the_same_give_the_same)
{
    const char *command = "fibsim traffic --csv --runs 2 --queue 99 --fault down --policy %s | rev "
                          "| cut -d, -f1-6 | rev";
    const char *usual = shell_ok(command, STORM " --rate 100 --workers 6");
    cr_assert_str_eq(usual, shell_ok(command, STORM " --rate 6000/m --capacity 120"));
    cr_assert_str_eq(usual, shell_ok(command, STORM
                                     " --rate 100/s --workers 6 --latency exponential:mean=50ms"));
}

/* The nearest whole workers are two, which would serve 40 a second. */
Test(traffic, capacity_is_exact_with_any_latency)
{
    const char *csv =
        shell_ok("fibsim traffic --csv --rate 10 --capacity 32 --latency constant:time=50ms "
                 "--queue 5 --fault surge=100 --policy fixed:retries=0,timeout=1s");
    cr_assert_str_eq(csv_cell(csv, 0, "metric"), "success");
    cr_assert_float_eq(csv_number(csv, 0, "mean"), 0.032, 0.001);
}

Test(traffic, a_layer_may_come_from_a_settings_file)
{
    shell_ok("echo '{\"methodConfig\": [{\"name\": [{\"service\": \"shop\"}], \"timeout\": \"2s\", "
             "\"retryPolicy\": {"
             "\"maxAttempts\": 3, \"initialBackoff\": \"0.01s\", \"maxBackoff\": \"1s\", "
             "\"backoffMultiplier\": 2,"
             "\"retryableStatusCodes\": [\"UNAVAILABLE\"]}}]}' > grpc.json");
    const char *name = csv_cell(shell("fibsim check --csv grpc.json").out, 0, "name");
    const char *csv =
        shell_ok(SMALL "--csv --fault down --policy 'fixed:base=0,retries=1 > grpc.json#%s'", name);
    cr_assert_str_eq(csv_cell(csv, 4, "metric"), "amplification");
    cr_assert_float_eq(csv_number(csv, 4, "mean"), 6, 0.05);
}

Test(traffic, warns_where_no_collapse_could_show)
{
    assert_contains(shell(SMALL "--csv --policy fixed:retries=1").err,
                    "add your client's timeout=");
    assert_contains(shell(SMALL "--csv --policy fixed:retries=1,timeout=5ms").err,
                    "even before the fault");
}

Test(traffic, refuses_bad_input)
{
    static const char *const cases[][2] = {
        {"--policy 'fixed:retries=1>fibonacci:timeout=1s'", "layer 2 of"},
        {"--policy fixed:base=0,max-time=1s", "zero delay"},
        {"--policy 'fixed:retries=1>'", "empty layer"},
        {"--policy ''", "empty layer"},
        {"--policy 'a>b>c>d>e>f>g>h>i'", "the limit is 8"},
        {"--name x", "names nothing"},
        {"--rate 1200", "overloaded before the fault"},
        {"--failure-rate 25%", "retries of 'exponential"},
        {"--latency pareto:shape=1,min=1ms",
         "overloaded before the fault, as --latency has an infinite mean"},
        {"--horizon 5s", "--horizon 20s"},
        {"--rate 500/h", "--horizon 720s"},
        {"--policy fixed:retries=1,breaker=50%,breaker-open=2m", "--horizon 240s"},
        {"--rate 5/week", "unknown unit"},
        {"--fault eror=3%", "errors"},
        {"--fault errors=30", "write 30%"},
        {"--fault slow", "needs a size"},
        {"--fault down=2", "takes no size"},
        {"--fault surge=0.5", "too small"},
        {"--capacity 2000 --workers 9", "not both"},
        {"--latency constant:time=1ms --service-time 1ms", "not both"},
        {"--clients 1000001", "1,000,000"},
        {"--rate 1e8 --service-time 1s --workers 1e9", "limit of 10,000,000"},
        {"--rate 1e6 --capacity 2e6 --fault down --policy fixed:retries=60", "limit of 10,000,000"},
        {"--horizon 1000d", "--force"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *command = g_strconcat("fibsim traffic ", cases[i][0], NULL);
        assert_refused(command, 2, cases[i][1]);
    }
}
