/* The fib command, as a user runs it. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

TestSuite(fib_command, .init = scratch_enter, .fini = scratch_leave);

Test(fib_command, prints_known_terms)
{
    cr_assert_str_eq(shell_ok("fib 0; fib 1; fib +48; fib -8; fib -7; fib -0; fib -- -2; fib 1e1"),
                     "0\n1\n4807526976\n-21\n13\n0\n-1\n55\n");
    cr_assert_str_eq(shell_ok("fib 93; fib 94"), "12200160415121876738\n19740274219868223167\n");
    cr_assert_str_eq(shell_ok("fib --hex 100; fib -8 --hex"), "1333db76a7c594bfc3\n-15\n");
}

static void expect_as_gmp(const char *options, unsigned long n, int base)
{
    mpz_t value;
    mpz_init(value);
    mpz_fib_ui(value, n);
    char *digits = mpz_get_str(NULL, base, value);
    const char *printed = shell_ok("fib %s %lu", options, n);
    cr_assert(strncmp(printed, digits, strlen(digits)) == 0, "fib %s %lu", options, n);
    cr_assert_str_eq(printed + strlen(digits), "\n");
    free(digits);
    mpz_clear(value);
}

Test(fib_command, every_algorithm_agrees_with_gmp)
{
    expect_as_gmp("--algorithm recursive", 30, 10);
    expect_as_gmp("--algorithm iterative", 20001, 10);
    expect_as_gmp("--algorithm=memoized", 10000, 10);
    expect_as_gmp("--algorithm Matrix --threads 1", 300001, 10);
    expect_as_gmp("--algorithm doubling --threads 2 --hex", 1000000, 16);
    expect_as_gmp("", 1000000, 10);
}

Test(fib_command, hopeless_work_is_refused_with_the_limit_and_a_better_way)
{
    assert_refused("fib --algorithm recursive 100", 2, "±50; use --algorithm doubling");
    assert_refused("fib --algorithm iterative -1e9", 2, "±5,000,000; use --algorithm doubling");
    assert_refused("fib --algorithm memoized 1e6", 2, "±200,000; use --algorithm doubling");
    assert_refused("fib 2000000001", 2, "the limit is ±2,000,000,000");
    assert_refused("fib -9223372036854775808", 2, "the limit is ±2,000,000,000");
    assert_refused("fib 1e30", 2, "the limit is ±2,000,000,000");
}

Test(fib_command, too_little_memory_is_a_refusal, .disabled = !MEMORY_CAN_BE_CAPPED)
{
    assert_refused("ulimit -v 200000; fib 1e9", 2, "choose a smaller index");
    assert_refused("ulimit -v 200000; fib --algorithm memoized 150000", 2,
                   "use --algorithm doubling");
    cr_assert_str_eq(shell_ok("ulimit -v 200000; fib 1e6 | wc -c"), "208989\n");
}

/* The limits run from too little for one thread to enough for two. An abort would exit with 134. */
Test(fib_command, any_memory_limit_gives_the_digits_or_a_refusal, .disabled = !MEMORY_CAN_BE_CAPPED)
{
    cr_assert_str_eq(
        shell_ok("fib --algorithm matrix 6e6 > expected; "
                 "for mib in 10 14 16 18 20 24 80 140 150 160 170; do "
                 "if (ulimit -v $((mib * 1024)); fib --threads 2 6e6 > actual 2> err); "
                 "then cmp expected actual; echo same; else echo $?; fi; "
                 "done | uniq"),
        "2\nsame\n");
}

Test(fib_command, bad_usage_gets_one_line)
{
    assert_refused("fib", 2, "index is missing");
    assert_refused("fib ''", 2, "not a whole number");
    assert_refused("fib 1.5", 2, "'1.5' is not a whole number");
    assert_refused("fib nan", 2, "'nan' is not a whole number");
    assert_refused("fib $'1\\n2'", 2, "not a whole number");
    assert_refused("fib 1 2", 2, "unexpected argument '2'");
    assert_refused("fib --algorithm dubling 5", 2, "did you mean doubling?");
    assert_refused("fib --threads 0 5", 2, "--threads '0'");
    assert_refused("fib --hexx 5", 2, "did you mean --hex?");
}

Test(fib_command, a_failed_write_is_an_error)
{
    assert_refused("fib 10 > /dev/full", 1, "cannot write");
    assert_refused("fib 1e6 > /dev/full", 1, "cannot write");
}

Test(fib_command, help_and_version)
{
    assert_contains(shell_ok("fib --help"), "Examples:");
    assert_contains(shell_ok("fib --version"), "fib " PROJECT_VERSION);
}
