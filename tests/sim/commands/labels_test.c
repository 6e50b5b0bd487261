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
        {"fibonacci", "Fibonacci from 1 s"},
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

Test(labels, those_that_would_look_alike_say_what_differs)
{
    PARSE("--policy",
          "exponential:base=100ms,factor=1.5,cap=30s,jitter=full,retries=100,deadline=30m",
          "--policy",
          "exponential:base=100ms,factor=1.5,cap=60s,jitter=full,retries=100,deadline=30m",
          "--policy", "fixed:base=1.0001", "--policy", "fixed:base=1.0002", "--policy", "envoy",
          "--policy", "envoy", "--policy", "curl", "--name", "ours", "--policy", "polly", "--name",
          "ours");
    static const char *const words[] = {"30 s",  "1 min",     "1.0001 s", "1.0002 s",
                                        "envoy", "envoy (2)", "ours",     "ours (2)"};
    for (size_t p = 0; p < COUNT_OF(words); p++)
        assert_contains(label_fit(request.policies[p].label, NARROWEST_LABEL).text, words[p]);

    shell_ok("mkdir -p x/a x/b; printf 'seconds\\n5\\n' | tee x/a/db.csv x/b/db.csv x/web.csv");
    PARSE("--history", "work/x/a/db.csv", "--history", "work/x/b/db.csv", "--history",
          "work/x/web.csv");
    cr_assert_str_eq(request.scenarios[0].label, "a/db.csv");
    cr_assert_str_eq(request.scenarios[1].label, "b/db.csv");
    cr_assert_str_eq(request.scenarios[2].label, "web.csv");
}

Test(labels, only_our_words_gain_a_capital)
{
    PARSE("--policy", "fixed", "--policy", "grpc", "--policy", "fixed", "--name", "ours");
    g_autoptr(GString) out = g_string_new("");
    for (size_t p = 0; p < request.policy_count; p++)
        label_start_policy(out, &request.policies[p]);
    cr_assert_str_eq(out->str, "Every 1 sgrpc (reconnect backoff)ours");
}

Test(labels, a_name_needs_something_to_name_and_stays_out_of_csv)
{
    assert_refused("fibsim run --name a", 2, "nothing to name");
    assert_refused("fibsim run --policy fixed --name a --name b", 2, "nothing to name");
    assert_refused("fibsim run --policy fixed --name ' '", 2, "is empty");
    assert_lacks(shell_ok("fibsim libraries --trials 10 --policy fixed --name ours --csv"), "ours");
}

Test(labels, a_suggested_command_keeps_the_inputs)
{
    shell_ok("printf 'took\\n5\\n7\\n' > 'my db.csv'");
    PARSE("--policy", "fixed", "--name", "ours", "--history=work/my db.csv", "--seed", "2",
          "--name", "db", "--unit", "m");
    cr_assert_str_eq(request.inputs->str, " --history 'work/my db.csv' --name db --unit m");
    assert_contains(shell_ok("fibsim history - --unit m < 'my db.csv'"),
                    "fibsim advise --unit m --history FILE");
}
