/* Statuses, limits and messages. A wait that must not happen is an hour long, under `timeout`. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>

TestSuite(retry_command, .init = scratch_enter, .fini = scratch_leave);

static void expect_run(const char *options, const char *script, int status, const char *out)
{
    const Outcome outcome = shell("timeout 60 fibretry --stream %s -- sh -c '%s'", options, script);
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

/* Runs fibretry on a clock that skips to the end of every wait for a retry. */
static const char *const HURRIED_CLOCK =
    "#include <poll.h>\n"
    "#include <sys/syscall.h>\n"
    "#include <sys/wait.h>\n"
    "#include <time.h>\n"
    "#include <unistd.h>\n"
    "static time_t skipped;\n"
    "int clock_gettime(clockid_t clock, struct timespec *now) {\n"
    "    int result = syscall(SYS_clock_gettime, clock, now);\n"
    "    now->tv_sec += skipped;\n"
    "    return result;\n"
    "}\n"
    "int ppoll(struct pollfd *events, nfds_t count, const struct timespec *left, const void *_) {\n"
    "    int has_child = waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;\n"
    "    skipped += has_child ? 0 : left->tv_sec + (left->tv_nsec > 0);\n"
    "    return poll(events, count, has_child ? 10 : 0);\n"
    "}\n";
#define HURRIED "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./clock.so fibretry "

Test(retry_command, the_default_has_jitter_and_ten_retries_unless_a_limit_is_given)
{
    shell_ok("cc -U_FORTIFY_SOURCE -shared -fPIC -x c -o clock.so - <<< '%s'", HURRIED_CLOCK);
    const char *by_default = shell(HURRIED "--seed 7 false").err;
    assert_contains(by_default, "attempt 11 failed with status 1; giving up: no retries are left");
    cr_assert_str_eq(
        by_default, shell(HURRIED "--seed 7 --policy fibonacci:jitter=equal,retries=10 false").err);
    assert_contains(shell(HURRIED "--retries 12 false").err, "13 failed with status 1; giving up");
    assert_contains(shell(HURRIED "--retries 1 --max-time 1d false").err, "no retries are left");
    assert_contains(shell(HURRIED "--max-time 1d false").err, "would pass max-time");
    assert_contains(shell(HURRIED "--policy fibonacci sh -c '[ $FIBRETRY_ATTEMPT = 13 ]'").err,
                    "attempt 12 failed with status 1; retrying in 2m");
}

Test(retry_command, a_cancellation_is_not_retried_unless_it_is_listed)
{
    const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const int status = 128 + numbers[i];
        char scripts[2][64];
        snprintf(scripts[0], sizeof scripts[0], "printf x; kill -%d $$", numbers[i]);
        snprintf(scripts[1], sizeof scripts[1], "printf x; exit %d", status);
        for (size_t j = 0; j < COUNT_OF(scripts); j++) {
            expect_run("", scripts[j], status, "x");
            expect_run("--policy fixed:base=1h --not-on 1", scripts[j], status, "x");
            expect_run("--policy fixed:base=0,retries=1 --on 129-143", scripts[j], status, "xx");
        }
    }
    assert_refused("fibretry sh -c 'exit 130'", 130, "it was cancelled");
}
