/* Whose output reaches stdout, and when. Whatever must not be waited for would take an hour. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>

#define RETRY "timeout 60 fibretry --policy fixed:base=1ms "
#define THIRD_SUCCEEDS "sh -c 'printf out$FIBRETRY_ATTEMPT; [ $FIBRETRY_ATTEMPT = 3 ]'"

TestSuite(retry_output, .init = scratch_enter, .fini = scratch_leave);

Test(retry_output, a_cut_download_leaves_no_trace)
{
    const Outcome outcome = shell(
        "yes secret | head -c 120000 > whole; fibretry -- sh -c '[ $FIBRETRY_ATTEMPT = 1 ] || "
        "exec cat whole; head -c 50000 whole; exit 18' > f && cmp whole f");
    cr_assert_eq(outcome.status, 0);
    assert_contains(outcome.err, "status 18; dropped 50000 bytes");
    assert_lacks(outcome.err, "secret");
    cr_assert_str_eq(shell_ok("echo old > f; " RETRY THIRD_SUCCEEDS " >> f; cat f"), "old\nout3");
    cr_assert_str_eq(
        shell(RETRY "--on 1 sh -c 'echo $FIBRETRY_ATTEMPT; exit $FIBRETRY_ATTEMPT'").out, "2\n");
}

Test(retry_output, it_streams_when_asked_or_beside_stderr)
{
    cr_assert_str_eq(shell_ok(RETRY "--stream " THIRD_SUCCEEDS), "out1out2out3");
    cr_assert_str_eq(shell_ok(RETRY "--quiet " THIRD_SUCCEEDS " 2>&1"), "out1out2out3");
    cr_assert_str_eq(shell_ok(RETRY "--quiet " THIRD_SUCCEEDS " 2>&1 | cat"), "out1out2out3");
    assert_lacks(shell(RETRY THIRD_SUCCEEDS " > /dev/null").err, "dropped");
    assert_refused("fibretry --stream --hold-output true", 2, "keep one");
}

Test(retry_output, held_output_is_the_last_attempts_alone)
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

Test(retry_output, held_output_of_any_size_takes_constant_memory)
{
    cr_assert_str_eq(shell_ok("%s" RETRY "--hold-output -- head -c 100000000 /dev/zero | wc -c",
                              MEMORY_CAN_BE_CAPPED ? "ulimit -v 30000; " : ""),
                     "100000000\n");
    assert_refused(RETRY "--hold-output -- echo x > /dev/full", 1, "No space left");
}

Test(retry_output, output_is_matched_across_reads_and_still_streams)
{
    static const char *const busy[] = {"printf bu; sleep 0.05; echo sy", "echo busy >&2",
                                       "head -c 131069 /dev/zero; echo busy; seq 100000"};
    for (size_t i = 0; i < COUNT_OF(busy); i++)
        assert_contains(
            shell(RETRY "--retries 1 --on-output '^busy$' -- sh -c '%s; false' > held", busy[i])
                .err,
            "attempt 2 failed");
    assert_contains(
        shell(RETRY "--retries 1 --stream --on-output busy sh -c 'echo busy; false'").err,
        "attempt 2 failed");
    assert_lacks(
        shell(
            RETRY
            "--retries 1 --on-output '^busy$' -- sh -c 'printf busy; sleep 0.05; echo ness; false'")
            .err,
        "attempt 2");
    shell_ok(
        RETRY
        "--stream --on-output x -- sh -c 'echo ready; until [ -e seen ]; do sleep 0.01; done' | "
        "{ read -r line; touch seen; }");
    shell_ok(RETRY "--on-output x -- seq 300000 | cmp - <(seq 300000)");
}

Test(retry_output, a_process_left_behind_does_not_hold_up_the_output)
{
    cr_assert_str_eq(shell_ok(RETRY "--hold-output --on-output x -- sh -c 'sleep 3600 & echo $! > "
                                    "pid; echo done'; kill $(cat pid)"),
                     "done\n");
}

Test(retry_output, stops_when_its_output_is_closed)
{
    shell_ok("{ " RETRY "sh -c 'while echo x; do sleep .01; done' || [ $? = 141 ]; } | true");
    static const char *const options[] = {"", "--stream", "--stream --on-output 1",
                                          "--hold-output"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        cr_assert_str_eq(
            shell_ok("{ " RETRY "%s -- seq 1000000 || [ $? != 124 ]; } | head -1", options[i]),
            "1\n");
}

Test(retry_output, what_cannot_be_held_is_passed_on_whole_and_is_the_last)
{
    const char *const obstacles[] = {"ulimit -f 100", "export TMPDIR=absent"};
    const char *const options[] = {"", "--on-output 1", "--hold-output"};
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        for (size_t j = 0; j < COUNT_OF(options); j++) {
            const Outcome outcome =
                shell("(%s; " RETRY "%s sh -c 'seq 100000; exit 5') | cmp - <(seq 100000);"
                      "echo ${PIPESTATUS[*]}",
                      obstacles[i], options[j]);
            cr_assert_str_eq(outcome.out, "5 0\n", "%s", outcome.err);
            assert_contains(outcome.err, "set TMPDIR");
        }
}

Test(retry_output, a_closed_or_full_log_costs_nothing)
{
    const char *const logs[] = {"2>&-", "2> /dev/full"};
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        cr_assert_str_eq(shell_ok(RETRY "--hold-output --on-output y sh -c 'echo y >&2; echo "
                                        "$FIBRETRY_ATTEMPT; [ $FIBRETRY_ATTEMPT = 2 ]' %s",
                                  logs[i]),
                         "2\n");
}

Test(retry_output, no_more_than_a_gibibyte_is_held)
{
    const Outcome outcome = shell("timeout 600 fibretry --retries 1 sh -c 'head -c 1100000000 "
                                  "/dev/zero; false' | wc -c");
    cr_assert_str_eq(outcome.out, "1100000000\n");
    assert_contains(outcome.err, "over 1 GiB");
}

Test(retry_output, a_cancellation_releases_it)
{
    const Outcome outcome =
        shell(RETRY "sh -c 'trap \"\" TERM; echo a; kill $PPID; until [ -e seen ]; do sleep .01; "
                    "done; echo b; false' | { read -r line; echo $line; touch seen; cat; }");
    cr_assert_str_eq(outcome.out, "a\nb\n");
    cr_assert_str_eq(shell(RETRY "sh -c 'echo a; kill $$'").out, "a\n");
}

Test(retry_output, after_a_signal_a_slow_reader_delays_nothing_and_loses_nothing)
{
    cr_assert_str_eq(shell("{ " RETRY "sh -c 'seq 100000; kill $PPID'; echo $? > status; } |"
                           "{ until [ -s status ]; do sleep .01; done; cat status; wc -l; }")
                         .out,
                     "143\n100000\n");
}

Test(retry_output, a_conversation_releases_it)
{
    const Outcome outcome = shell("coproc " RETRY "sh -c 'read x; echo $x; read x; echo $x; false';"
                                  "exec 3<&${COPROC[0]} 4>&${COPROC[1]}; pid=$COPROC_PID;"
                                  "for x in a b; do echo $x >&4; read -r x <&3; echo got $x; done;"
                                  "wait $pid");
    cr_assert_str_eq(outcome.out, "got a\ngot b\n");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "cannot retry attempt 1");
}

Test(retry_output, a_pause_alone_is_no_conversation)
{
    cr_assert_str_eq(
        shell_ok("echo 'read -r -t .1 x; [ $FIBRETRY_ATTEMPT = 2 ] && exec echo whole; echo part; "
                 "sleep 2.5; false' > job; mkfifo idle unread; exec 3<> idle 4<> unread; seq 2 >&4;"
                 "{ echo all | " RETRY "bash job | cat; } &"
                 "{ " RETRY "bash job < unread | cat; } &"
                 "{ " RETRY "bash job < idle > file; cat file; } &"
                 "{ " RETRY "--hold-output bash job < idle | cat; } & wait"),
        "whole\nwhole\nwhole\nwhole\n");
}

Test(retry_output, a_long_hold_is_mentioned_once)
{
    cr_assert_str_eq(shell_ok(RETRY "sh -c 'echo a; until grep -q -e --stream log; do sleep .1; "
                                    "done; sleep .3' 2> log; wc -l < log"),
                     "a\n1\n");
}

Test(retry_output, what_is_written_after_the_exit_still_arrives)
{
    const char *const options[] = {"", "--hold-output", "--on-output x"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        cr_assert_str_eq(
            shell_ok("rm -f left; { " RETRY "%s bash -c 'echo early; exec > >(until [ "
                     "-e left ]; do sleep .01; done; cat); echo data'; touch left; } | cat",
                     options[i]),
            "early\ndata\n");
}

Test(retry_output, a_daemon_that_lets_go_of_stdout_keeps_no_reader_waiting)
{
    shell_ok("mkfifo idle; exec 3<> idle;" RETRY "sh -c 'exec 4<&0; sleep 3600 <&4 > /dev/null & "
             "echo $! > pid' < idle | timeout 60 cat; kill $(cat pid)");
}

Test(retry_output, what_an_earlier_attempt_left_behind_lives_on_unheard)
{
    cr_assert_str_eq(
        shell_ok("echo 'if [ $FIBRETRY_ATTEMPT = 1 ]; then (until [ -e second ]; do "
                 "sleep .01; done; seq 100000 && touch lived) & exit 1; fi; touch "
                 "second; until [ -e lived ]; do sleep .01; done; echo last' > job;" RETRY
                 "sh job | cat"),
        "last\n");
}
