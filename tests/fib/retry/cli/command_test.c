/* Statuses, limits and messages. A wait that must not happen is an hour long, under `timeout`. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(retry_command, .init = scratch_enter, .fini = scratch_leave);

static void expect_run(const char *options, const char *script, int status, const char *out)
{
    const Outcome outcome = shell("timeout 60 fibretry %s -- sh -c '%s'", options, script);
    cr_assert_eq(outcome.status, status, "%s: %d, %s", options, outcome.status, outcome.err);
    cr_assert_str_eq(outcome.out, out, "%s: printed %s", options, outcome.out);
}

Test(retry_command, retries_are_not_tries)
{
    expect_run("--policy fixed:base=1h,retries=0", "printf x; exit 9", 9, "x");
    expect_run("--policy fixed:base=0,retries=3", "printf x; exit 9", 9, "xxxx");
}

Test(retry_command, the_status_is_the_last_attempts)
{
    expect_run("--policy fixed:base=0,retries=2", "echo >> a; exit $(wc -l < a)", 3, "");
    expect_run("--policy fixed:base=0", "printf x; echo >> b; [ $(wc -l < b) = 3 ]", 0, "xxx");
    expect_run("--policy fixed:base=0,retries=1", "printf x; kill -KILL $$", 137, "xx");
    expect_run("--policy fixed:base=0,retries=1", "printf x; exit 127", 127, "xx");
}

Test(retry_command, what_cannot_start_is_not_retried)
{
    assert_refused("timeout 60 fibretry --quiet -- ./absent", 127, "cannot run './absent'");
    assert_refused("touch plain; timeout 60 fibretry -- ./plain", 126, "Permission denied");
}

Test(retry_command, the_deadline_ends_it_without_another_wait)
{
    expect_run("--policy exponential:base=1ms,factor=3600000,deadline=1h", "printf x; false", 1,
               "xx");
    expect_run("--policy fixed:base=0,deadline=100ms,retries=5", "printf x; sleep 0.11; false", 1,
               "xx");
}

Test(retry_command, on_limits_what_is_retried)
{
    const char *options = "--policy fixed:base=0,retries=1 --on 1,7,64-78 --on 143";
    expect_run(options, "printf x; exit 7", 7, "xx");
    expect_run(options, "printf x; exit 63", 63, "x");
    expect_run(options, "printf x; exit 64", 64, "xx");
    expect_run(options, "printf x; exit 78", 78, "xx");
    expect_run(options, "printf x; exit 79", 79, "x");
    expect_run(options, "printf x; kill $$", 143, "xx");
}

Test(retry_command, each_retry_is_one_line)
{
    cr_assert_str_eq(shell("fibretry --policy linear:base=1ms,retries=2 -- false").err,
                     "fibretry: attempt 1 failed with status 1; retrying in 1 ms\n"
                     "fibretry: attempt 2 failed with status 1; retrying in 2 ms\n"
                     "fibretry: attempt 3 failed with status 1; giving up: no retries are left\n");
    const Outcome quiet = shell("fibretry --quiet --policy fixed:base=0,retries=2 -- false");
    cr_assert_eq(quiet.status, 1);
    cr_assert_str_empty(quiet.err);
    cr_assert_str_empty(shell_ok("fibretry -- true 2>&1"));
}

Test(retry_command, jitter_differs_unless_seeded)
{
    const char *run = "fibretry --policy fixed:base=1ms,jitter=full,retries=8";
    cr_assert_str_neq(shell("%s false", run).err, shell("%s false", run).err);
    const char *seeded = shell("%s --seed 7 false", run).err;
    assert_contains(seeded, "attempt 9 failed");
    cr_assert_str_eq(seeded, shell("%s --seed 7 false", run).err);
}

Test(retry_command, arguments_stay_text)
{
    cr_assert_str_eq(shell_ok("fibretry printf '[%%s]' '$HOME; *' '' --help --"),
                     "[$HOME; *][][--help][--]");
}

Test(retry_command, bad_usage_runs_nothing)
{
    assert_refused("fibretry --", 2, "the command is missing");
    assert_refused("fibretry --policy fibonaci -- echo ran", 2, "fibonacci");
    assert_refused("fibretry --seed x -- echo ran", 2, "--seed 'x'");
    const char *const bad[] = {"", "0", "256", "1,", "9-3", "-1", "1-", "1-2-3", "1 2", "x"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_eq(shell("fibretry --on '%s' -- true", bad[i]).status, 2, "%s", bad[i]);
}
