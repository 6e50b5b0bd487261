/* What goes wrong with retries in scripts. Whatever must be ended would otherwise take an hour. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define RETRY "timeout 60 fibretry --policy fixed:base=1ms "

TestSuite(retry_traps, .init = scratch_enter, .fini = scratch_leave);

Test(retry_traps, held_output_is_the_last_attempts_alone)
{
    const Outcome outcome = shell(
        RETRY "--hold-output -- sh -c 'printf out$FIBRETRY_ATTEMPT; [ $FIBRETRY_ATTEMPT = 3 ]'");
    cr_assert(outcome.status == 0);
    cr_assert_str_eq(outcome.out, "out3");
    assert_contains(outcome.err, "out1");
    assert_contains(outcome.err, "out2");
    cr_assert_str_eq(
        shell(RETRY "--hold-output --retries 1 -- sh -c 'printf $FIBRETRY_ATTEMPT; false'").out,
        "2");
}

Test(retry_traps, held_output_of_any_size_takes_constant_memory)
{
    cr_assert_str_eq(shell_ok("%s" RETRY "--hold-output -- head -c 100000000 /dev/zero | wc -c",
                              MEMORY_CAN_BE_CAPPED ? "ulimit -v 30000; " : ""),
                     "100000000\n");
    assert_refused("TMPDIR=/absent " RETRY "--hold-output -- echo x", 1, "set TMPDIR");
    assert_refused(RETRY "--hold-output -- echo x > /dev/full", 1, "No space left");
}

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
    assert_contains(outcome.err, "would pass --max-time");
    /* A reader that takes nothing must not keep the command alive. */
    shell_ok("{ " RETRY "--max-time 200ms --on-output x -- sh -c 'trap \"touch ended; exit\" TERM; "
             "yes & wait' || true; } | until [ -e ended ]; do sleep 0.01; done");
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
        shell(RETRY "--not-on 4 -- sh -c 'printf x; exit $((FIBRETRY_ATTEMPT + 1))'").out, "xxx");
}

Test(retry_traps, output_is_matched_across_reads_and_still_streams)
{
    static const char *const busy[] = {"printf bu; sleep 0.05; echo sy", "echo busy >&2",
                                       "head -c 131069 /dev/zero; echo busy; seq 100000"};
    for (size_t i = 0; i < COUNT_OF(busy); i++)
        assert_contains(shell(RETRY
                              "--retries 1 --on-output '^busy$' -- sh -c '%s; false' > /dev/null",
                              busy[i])
                            .err,
                        "attempt 2 failed");
    assert_lacks(
        shell(
            RETRY
            "--retries 1 --on-output '^busy$' -- sh -c 'printf busy; sleep 0.05; echo ness; false'")
            .err,
        "attempt 2");
    shell_ok(RETRY "--on-output x -- sh -c 'echo ready; until [ -e seen ]; do sleep 0.01; done' | "
                   "{ read -r line; touch seen; }");
    shell_ok(RETRY "--on-output x -- seq 300000 | cmp - <(seq 300000)");
}

Test(retry_traps, a_process_left_behind_does_not_hold_up_the_output)
{
    cr_assert_str_eq(shell_ok(RETRY "--hold-output --on-output x -- sh -c 'sleep 3600 & echo $! > "
                                    "pid; echo done'; kill $(cat pid)"),
                     "done\n");
}

Test(retry_traps, stops_when_its_output_is_closed)
{
    static const char *const options[] = {"", "--on-output 1", "--hold-output"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        cr_assert_str_eq(
            shell_ok("{ " RETRY "%s -- seq 1000000 || [ $? != 124 ]; } | head -1", options[i]),
            "1\n");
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
