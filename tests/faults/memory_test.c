#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(memory_faults, .init = scratch_enter, .fini = scratch_leave,
          .disabled = !MEMORY_CAN_BE_CAPPED);

Test(memory_faults, too_little_is_an_error_and_never_a_crash_or_a_wrong_table)
{
    static const char *const commands[] = {
        "fibsim run --csv --trials 1e4 --policy linear:base=1us --recovery uniform:max=30d",
        "fibsim fleet --csv --clients 1e6 --runs 1 --horizon 1s --queue 1e6 --policy fixed:base=1m",
        "fibsim advise --csv --retry-price 1ms",
        "fibsim history --csv long.csv",
        "fibsim schedule --csv --count 5e5 fibonacci",
    };
    shell_ok("{ echo duration_s; seq 2000000; } > long.csv");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        shell_ok("%s > whole", commands[i]);
        int refusals = 0;
        for (int megabytes = 12; megabytes <= 96; megabytes *= 2) {
            const Outcome outcome = shell("ulimit -v %d000; %s > capped", megabytes, commands[i]);
            refusals += outcome.status == 1;
            if (outcome.status == 1)
                assert_contains(outcome.err, "memory");
            else
                shell_ok("test %d = 0 && cmp whole capped # %s", outcome.status, commands[i]);
        }
        cr_assert_gt(refusals, 0, "%s", commands[i]);
    }
    assert_refused("ulimit -v 30000; fibbench --suite huge --csv", 1, "memory");
    assert_refused("ulimit -v 14000; fibbench --quick --suite big --csv", 1, "memory");
}

/* The history's limits are in its own tests. A CPU limit stands in for "at once". */
Test(memory_faults, every_limit_is_refused_before_the_work)
{
    static const char *const cases[][2] = {
        {"fib 2000000001", "2,000,000,000"},
        {"fib --algorithm recursive 100", "doubling"},
        {"fibsim run --trials 1000000000001", "limit is 1,000,000,000,000"},
        {"fibsim run --policy fixed:base=1us,jitter=full", "--force"},
        {"fibsim run --policy fixed:jitter=full --recovery pareto:shape=0.3,min=1h", "--force"},
        {"fibsim run --policy linear:base=1ns --recovery constant:time=10000d", "--force"},
        {"fibsim fleet --clients 10000001", "limit is 10,000,000"},
        {"fibsim fleet --recovery constant:time=30d", "limit of 10,000,000"},
        {"fibsim fleet --runs 1e9", "--force"},
        {"fibsim schedule fixed --count 1e7", "limit is 1,000,000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "ulimit -v 30000 -t 1; %s", cases[i][0]);
        assert_refused(command, 2, cases[i][1]);
    }
}
