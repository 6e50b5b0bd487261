#include "sim/commands/labels.h"
#include "sim/commands/request.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(labels, .init = scratch_enter, .fini = scratch_leave);

static Request request;

#define PARSE(...) parse((char *[]){"run", __VA_ARGS__, NULL})

static void parse(char **argv)
{
    int argc = 0;
    while (argv[argc])
        argc++;
    request_free(&request);
    request = (Request){0};
    CommandLine line = {.usage = "fibsim run"};
    Error error = {0};
    cr_assert(request_parse(&request, &line, WITH_EVERYTHING, argc, argv, &error), "%s",
              error.message);
}

Test(labels, policies_and_outages_are_in_words)
{
    static char *const policies[][2] = {
        {"fixed:base=10s", "every 10 s"},
        {"fibonacci", "Fibonacci from 1 s, up to 1 h"},
        {"fibonacci:retries=18", "Fibonacci from 1 s, 18 retries"}, /* F(18) = 2584, F(19) = 4181 */
        {"fibonacci:retries=19", "Fibonacci from 1 s, up to 1 h, 19 retries"},
        {"exponential:base=1h,retries=2", "×2 from 1 h, up to 1 h, 2 retries"},
        {"exponential:base=2h,retries=1", "×2 from 2 h, 1 retry"},
        {"exponential:timeout=2s,max-time=1m", "×2 from 1 s, 2 s timeout, 1 min in all"},
        {"fixed:jitter=decorrelated", "decorrelated from 1 s, up to 1 h"},
        {"fixed:jitter=decorrelated,retries=3", "decorrelated from 1 s, 3 retries"},
        {"exponential:cap=1m,jitter=full", "×2 from 1 s, up to 1 min, full jitter"},
        {"linear:base=90m,retries=1,deadline=3d", "linear from 1.5 h, 1 retry, for 3 days"},
        {"fibonacci:base=1118s,cap=none", "Fibonacci from 18.6 min, no cap"},
        {"list", "waits of 1 s, 5 s then 30 s"},
        {" Sidekiq ", "sidekiq"},
        {"kubelet:cap=10m", "kubelet, up to 10 min"}};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        PARSE("--policy", policies[i][0]);
        cr_expect_str_eq(request.policies[0].label, policies[i][1]);
    }
    PARSE("--recovery", "uniform:max=10m", "--recovery", "Heroku-incidents");
    cr_assert_str_eq(request.scenarios[0].label, "outages up to 10 min");
    cr_assert_str_eq(request.scenarios[1].label, "Heroku's incidents");
}

Test(labels, those_that_would_look_alike_are_numbered)
{
    PARSE("--policy",
          "exponential:base=100ms,factor=1.5,cap=30s,jitter=full,retries=100,deadline=30m",
          "--policy",
          "exponential:base=100ms,factor=1.5,cap=60s,jitter=full,retries=100,deadline=30m",
          "--policy", "fixed:base=1.0001", "--policy", "fixed:base=1.0002", "--policy", "envoy",
          "--policy", "envoy", "--policy", "curl", "--name", "ours", "--policy", "polly", "--name",
          "ours");
    static const char *const words[] = {"30 min", "30 min (2)", "every 1 s", "every 1 s (2)",
                                        "envoy",  "envoy (2)",  "ours",      "ours (2)"};
    for (size_t p = 0; p < COUNT_OF(words); p++)
        cr_expect(
            g_str_has_suffix(label_fit(request.policies[p].label, NARROWEST_LABEL).text, words[p]),
            "%s", request.policies[p].label);

    shell_ok("mkdir a b; printf 'seconds\\n5\\n' | tee a/db.csv b/db.csv");
    assert_contains(shell_ok("fibsim run --trials 10 --history a/db.csv --history b/db.csv"),
                    "  db.csv (2)  ");
}

Test(labels, a_name_needs_something_to_name_and_stays_out_of_csv)
{
    assert_refused("fibsim run --name a", 2, "nothing to name");
    assert_refused("fibsim run --policy fixed --name a --name b", 2, "nothing to name");
    assert_refused("fibsim run --policy fixed --name ' '", 2, "is empty");
    assert_lacks(shell_ok("fibsim libraries --trials 10 --policy fixed --name ours --csv"), "ours");
}

Test(labels, standard_input_is_named_in_words)
{
    shell_ok("printf 'took\\n5\\n7\\n' > db.csv");
    assert_contains(shell_ok("fibsim history - --unit m < db.csv"),
                    "The 2 outages in standard input typically lasted 6m");
}
