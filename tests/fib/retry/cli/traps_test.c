/* What goes wrong with retries in scripts. Whatever must be ended would otherwise take an hour. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define RETRY "timeout 60 fibretry --policy fixed:base=1ms "

TestSuite(retry_traps, .init = scratch_enter, .fini = scratch_leave);

Test(retry_traps, a_timeout_ends_all_that_the_command_started)
{
    shell_ok("printf '%%s\\n' 'trap \"\" TERM' '(setsid sleep 3600 & echo $! >> pids)' 'sleep 3600 "
             "& echo $! $$ >> pids' wait > stubborn");
    const Outcome outcome = shell(RETRY "--on 9 --retries 1 --timeout 500ms -- sh stubborn");
    cr_assert_eq(outcome.status, 124);
    assert_contains(outcome.err, "attempt 2 timed out");
    cr_assert_str_eq(shell_ok("wc -w < pids; for pid in $(cat pids); do if grep -qs '(s[a-z]*) "
                              "[^Z]' /proc/$pid/stat; then echo alive; fi; done"),
                     "6\n");
}

Test(retry_traps, a_timeout_asks_first_and_spares_what_it_did_not_start)
{
    cr_assert_str_eq(shell(RETRY "--retries 0 --timeout 500ms -- sh -c 'trap \"echo tidy; exit\" "
                                 "TERM; sleep 3600 & wait'")
                         .out,
                     "tidy\n");
    cr_assert_str_eq(shell("(exec > >(cat; echo end); exec fibretry --retries 0 --timeout 50ms -- "
                           "sleep 3600) | cat")
                         .out,
                     "end\n");
    assert_refused(RETRY "--timeout 10 -- ./mistyped", 127, "cannot run");
}

Test(retry_traps, max_time_bounds_attempts_and_waits)
{
    cr_assert_eq(shell(RETRY "--max-time 200ms -- sleep 3600").status, 124);
    const Outcome outcome =
        shell("timeout 60 fibretry --policy fixed:base=1h --max-time 59m -- false");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "would pass max-time");
    /* A reader that takes nothing must not keep the command alive. */
    shell_ok("{ " RETRY
             "--max-time 200ms --stream --on-output x -- sh -c 'trap \"touch ended; exit\" TERM; "
             "yes & wait' || true; } | until [ -e ended ]; do sleep 0.01; done");
}

Test(retry_traps, a_spec_has_its_own_time_limits_unless_options_replace_them)
{
    const Outcome outcome =
        shell("timeout 60 fibretry --policy fixed:base=0,retries=1,timeout=50ms sleep 3600");
    assert_contains(outcome.err, "attempt 2 timed out; giving up: no retries");
    assert_refused("timeout 60 fibretry --policy fixed:max-time=50ms sleep 3600", 124,
                   "would pass max-time");
    assert_refused("timeout 60 fibretry --policy fixed:base=1h,max-time=1h false", 1,
                   "would pass max-time");
    shell_ok(
        "fibretry --policy fixed:retries=0,timeout=1ms,max-time=1ms --timeout 1h --max-time 1h "
        "sleep .1");
}

Test(retry_traps, a_budget_or_a_breaker_is_refused)
{
    assert_refused("fibretry --policy fixed:budget=10% echo ran", 2, "shared by many calls");
    assert_refused("fibretry --policy fixed:breaker=50% echo ran", 2, "shared by many calls");
    assert_contains(shell_ok("fibretry --help"), "max-time=");
    assert_lacks(shell_ok("fibretry --help"), "budget=");
}

Test(retry_traps, says_why_a_failure_is_final)
{
    assert_refused(RETRY "--not-on 3-5 -- sh -c 'exit 4'", 4, "not retrying: --not-on lists");
    assert_refused(RETRY "--on 3 -- false", 1, "not retrying: --on does not list");
    assert_refused(RETRY "--on-output busy -- false", 1, "does not match");
    assert_refused("fibretry --on 1 --not-on 2 -- true", 2, "keep one");
    assert_refused("fibretry --on-output '(' -- true", 2, "regular expression");
    assert_refused("fibretry --retries x -- true", 2, "--retries 'x'");
    assert_refused("fibretry -- 'curl -f URL'", 127, "sh -c");
    cr_assert_str_eq(
        shell(RETRY "--stream --not-on 4 -- sh -c 'printf x; exit $((FIBRETRY_ATTEMPT + 1))'").out,
        "xxx");
}

Test(retry_traps, warns_once_that_zero_never_grows)
{
    cr_assert_str_eq(
        shell(
            "fibretry --policy exponential:base=0,retries=5 -- false 2>&1 | grep -c 'never grows'")
            .out,
        "1\n");
    assert_lacks(shell("fibretry --policy fixed:base=0,retries=5 -- false").err, "never grows");
}

Test(retry_traps, a_signal_reaches_all_that_a_timeout_would)
{
    shell_ok(
        "echo 'trap \"touch ended$1; exit\" TERM; touch ready$1; while [ -e waiter ]; do sleep "
        ".01; done' > waiter");
    const char *await = "await() { timeout 60 sh -c \"until [ -e $1 ]; do sleep .01; done\"; }";
    shell_ok("%s; fibretry --timeout 1h sh -c '(setsid sh waiter 1 &); sh waiter 2; :' &"
             "await ready1; await ready2; kill $!; await ended1; await ended2",
             await);
    shell_ok("%s; fibretry --policy fixed:base=1h --timeout 1h sh -c 'sh waiter 3 & false' 2> log &"
             "await ready3; until [ -s log ]; do sleep .01; done; kill $!; await ended3",
             await);
}
