/* The library copied out alone, as its users take it. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>

static void copy_library(void)
{
    scratch_enter();
    shell_ok("cp \"$SOURCE\"/fib/retry/*.[ch] . && cc -std=c11 -Wall -Werror -c ./*.c");
}

TestSuite(standalone, .init = copy_library, .fini = scratch_leave);

Test(standalone, allocates_nothing_and_keeps_no_state)
{
    static const char *const banned[] = {"alloc", "free", "strdup", "exit",
                                         "abort", "puts", " printf"};
    const char *called = shell_ok("nm -u ./*.o");
    for (size_t i = 0; i < COUNT_OF(banned); i++)
        assert_lacks(called, banned[i]);
    cr_assert_str_eq(
        shell_ok("size -A ./*.o | awk '$1 == \".data\" || $1 == \".bss\" { print $2 }' | sort -u"),
        "0\n");
    cr_assert_str_eq(shell_ok("nm -gj --defined-only ./*.o | cut -d _ -f 1 | sort -u"),
                     "fibretry\n");
}

Test(standalone, works_from_cpp)
{
    shell_ok("printf '#include \"fibretry.h\"\\nint main() { fibretry_notifier n; "
             "return fibretry_notifier_init(&n, nullptr, nullptr, nullptr); }' > main.cpp && "
             "c++ -std=c++11 -Wall -Wpedantic -Werror main.cpp ./*.o && ./a.out");
}

Test(standalone, the_coin_example_starts_over_on_success)
{
    const char *tosses = shell_ok("cc -I. \"$SOURCE/fib/retry/examples/coin.c\" ./*.o && "
                                  "./a.out fibonacci:base=100us | tee tosses");
    assert_contains(tosses, "retry 1 after 0.0001 s");
    shell_ok(
        "awk '$2 != ++expected { exit 1 } /success/ { expected = 0 } END { if (NR != 12) exit 1 }' "
        "tosses");
}

Test(standalone, the_reconnect_example_outlasts_its_late_server)
{
    const char *said =
        shell_ok("cc -I. \"$SOURCE/fib/retry/examples/reconnect.c\" ./*.o && ./a.out");
    assert_contains(said, "Connection refused\nretry 1, after");
    assert_contains(said, "busy\nretry ");
    assert_contains(said, "connected; the server says hello");
}

Test(standalone, calls_only_what_linux_macos_and_the_bsds_share)
{
    cr_assert_str_eq(
        shell_ok(
            "nm -uj ./*.o | sort -u | sed -E '/^(fibretry_|_|mem|str|v?snprintf$|$)/d' | xargs"),
        "clock_gettime getentropy getpid nanosleep sched_yield\n");
}
