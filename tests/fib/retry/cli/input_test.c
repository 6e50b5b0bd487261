/* Every attempt gets the same input. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <sys/socket.h>
#include <unistd.h>

#define THRICE "timeout 60 fibretry --quiet --stream --policy fixed:base=0,retries=2 -- "

TestSuite(retry_input, .init = scratch_enter, .fini = scratch_leave);

Test(retry_input, a_pipe_is_replayed_however_much_was_read)
{
    shell_ok("head -c 3000000 /dev/urandom > data; cat data | " THRICE
             "sh -c '[ -e one ] || { head -c 200000 > one; exit 1; };"
             "[ -e two ] || { cat > two; exit 1; }; cat > three'"
             "&& cmp -n 200000 data one && cmp data two && cmp data three");
    cr_assert_str_eq(shell(": | " THRICE "sh -c 'wc -c; false'").out, "0\n0\n0\n");
}

Test(retry_input, it_does_not_wait_for_the_end)
{
    const Outcome outcome =
        shell("mkfifo p; exec 3<> p; echo a >&3; " THRICE "sh -c 'head -n 1; exit 5' < p");
    cr_assert(outcome.status == 5);
    cr_assert_str_eq(outcome.out, "a\na\na\n");
}

Test(retry_input, endless_input_is_read_only_as_needed)
{
    const Outcome outcome =
        shell("ulimit -f 4096; yes | " THRICE "sh -c 'echo x; sleep .1; false'");
    cr_assert_str_eq(outcome.out, "x\nx\nx\n");
    cr_assert_str_eq(shell("yes | " THRICE "sh -c 'head -n 1; false'").out, "y\ny\ny\n");
}

Test(retry_input, a_grandchild_that_holds_the_pipe_holds_nothing_up)
{
    const Outcome outcome =
        shell(THRICE "sh -c 'exec 3<&0; sleep 3600 <&3 & echo $! >> ids; exit 5' < <(yes);"
                     "echo $?; wc -l < ids; kill $(cat ids)");
    cr_assert_str_eq(outcome.out, "5\n3\n");
}

Test(retry_input, the_copy_is_in_an_unlinked_file_and_not_in_memory)
{
    const char *out = shell("mkdir t; head -c 50000000 /dev/zero | (%s TMPDIR=t " THRICE
                            "sh -c 'wc -c; ls -A t; false')",
                            MEMORY_CAN_BE_CAPPED ? "ulimit -v 30000;" : "")
                          .out;
    cr_assert_str_eq(out, "50000000\n50000000\n50000000\n");
}

Test(retry_input, without_a_copy_the_attempt_is_whole_and_the_last)
{
    const char *const obstacles[] = {"ulimit -f 100", "export TMPDIR=absent"};
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        const Outcome outcome =
            shell("%s; head -c 1000000 /dev/zero | " THRICE "sh -c 'wc -c; exit 5'", obstacles[i]);
        cr_assert_eq(outcome.status, 5);
        cr_assert_str_eq(outcome.out, "1000000\n");
        assert_contains(outcome.err, "cannot retry");
    }
}

Test(retry_input, a_read_error_is_not_the_end_of_the_input)
{
    int ends[2];
    cr_assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    /* Closing with unread data resets the connection. */
    cr_assert(write(ends[0], "x", 1) == 1 && close(ends[1]) == 0);
    const Outcome outcome = shell(THRICE "wc -c <&%d", ends[0]);
    cr_assert_eq(outcome.status, 1);
    cr_assert_str_empty(outcome.out);
    assert_contains(outcome.err, "cannot read standard input");
}

Test(retry_input, a_file_is_wound_back_to_where_it_stood)
{
    const Outcome outcome =
        shell("seq 2 > f; { read -r _; " THRICE "sh -c '[ -f /dev/stdin ] && cat; false'; } < f");
    cr_assert_str_eq(outcome.out, "2\n2\n2\n");
}

Test(retry_input, closed_streams_stay_closed)
{
    shell_ok("fibretry --policy fixed:retries=0 -- test ! -e /dev/stdin <&-");
    cr_assert_str_eq(
        shell("echo a | fibretry --policy fixed:base=0,retries=2 sh -c 'cat >> f; false' >&- 2>&-;"
              "cat f")
            .out,
        "a\na\na\n");
}

Test(retry_input, what_the_command_does_not_read_is_left_for_the_next_reader)
{
    cr_assert_str_eq(shell_ok("seq 5 | while read x; do fibretry -- sleep 0.05; echo $x; done"),
                     "1\n2\n3\n4\n5\n");
    cr_assert_str_eq(shell_ok("printf 'fibretry -- sleep 0.1\\necho second\\n' | bash"),
                     "second\n");
}

/* Attempt n reads n lines. */
#define READER                                                                                     \
    THRICE "sh -c 'for _ in $(seq $FIBRETRY_ATTEMPT); do read -r x; printf $x; done; echo; false'"

Test(retry_input, exactly_what_was_read_is_taken_and_replayed)
{
    const char *expected = "1\n12\n123\n4\n5\n";
    cr_assert_str_eq(shell("seq 5 | { " READER "; cat; }").out, expected);
    cr_assert_str_eq(shell("seq 5 > f; { " READER "; cat; } < f").out, expected);
    int ends[2];
    cr_assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    cr_assert(write(ends[1], "1\n2\n3\n4\n5\n", 10) == 10 && close(ends[1]) == 0);
    cr_assert_str_eq(shell("{ " READER "; cat; } <&%d", ends[0]).out, expected);
    shell_ok("seq 900000 > f; cat f | { fibretry -- head -c 3000001; cat; } | cmp - f");
}

Test(retry_input, other_descriptors_are_replayed_too)
{
    const char *thrice = "100\n100\n100\n";
    cr_assert_str_eq(shell(THRICE "sh -c 'wc -l < $0; false' <(seq 100)").out, thrice);
    cr_assert_str_eq(shell(THRICE "sh -c 'cat $0 $1 | wc -l; false' <(seq 60) <(seq 40)").out,
                     thrice);
    cr_assert_str_eq(shell(THRICE "sh -c 'wc -l <&3; false' 3< <(seq 100)").out, thrice);
    cr_assert_str_eq(shell("seq 100 > f;" THRICE "sh -c 'wc -l <&3; false' 3< f").out, thrice);
    cr_assert_str_eq(shell("seq 101 | " THRICE "sh -c 'read x; wc -l <&3; false' 3<&0").out,
                     thrice);
}

Test(retry_input, tokens_and_locks_are_not_input)
{
    cr_assert_str_eq(
        shell("mkfifo p; exec 4<> p 3< p; seq 3 >&4;" THRICE "sh -c 'read x <&3; echo $x; false'")
            .out,
        "1\n2\n3\n");
    cr_assert_str_eq(shell("touch f; exec 9< f; fibretry flock 9; flock -n f true; echo $?").out,
                     "1\n");
}

Test(retry_input, a_retry_in_the_background_does_not_wind_back_the_loop_that_started_it)
{
    cr_assert_str_eq(shell("seq 3 > f; exec 3< f;" THRICE
                           "sh -c 'touch began; until [ -e moved ]; do sleep .01; done; false' &"
                           "until [ -e began ]; do sleep .01; done;"
                           "read x <&3; touch moved; wait; cat <&3")
                         .out,
                     "2\n3\n");
}

Test(retry_input, a_process_left_behind_gets_all_the_input)
{
    cr_assert_str_eq(
        shell_ok("seq 100000 | { fibretry sh -c 'exec 3<&0; (until [ -e go ]; do sleep "
                 ".01; done; wc -l <&3) &'; touch go; } | cat"),
        "100000\n");
}
