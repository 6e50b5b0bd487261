/* Every attempt gets the same input. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <sys/socket.h>
#include <unistd.h>

#define THRICE "timeout 60 fibretry --quiet --policy fixed:base=0,retries=2 -- "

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
        shell("yes | " THRICE "sh -c 'exec 3<&0; sleep 200 <&3 & echo $! >> ids; exit 5';"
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
