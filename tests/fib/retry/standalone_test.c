/* The library copied out alone, as its users take it. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>

static void copy_library(void)
{
    scratch_enter();
    shell_ok("cp \"$SOURCE\"/fib/retry/*.[ch] . && cc -std=c11 -Wall -Werror -c ./*.c");
}

TestSuite(standalone, .init = copy_library, .fini = scratch_leave);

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
    shell_ok("./a.out fibonacci:base=100us,budget=10%%,burst=20,breaker=50%% | grep -c retry");
}

Test(standalone, the_reconnect_example_outlasts_its_late_server)
{
    const char *said =
        shell_ok("cc -I. \"$SOURCE/fib/retry/examples/reconnect.c\" ./*.o && ./a.out");
    assert_contains(said, "Connection refused\nretry 1, after");
    assert_contains(said, "busy\nretry ");
    assert_contains(said, "connected; the server says hello");
}

/* Its own clock_gettime() and nanosleep() stand in for the system's, so no real time passes. */
static const char ON_A_FAKE_CLOCK[] =
    "#include \"fibretry.h\"\n"
    "#include <stdio.h>\n"
    "#include <time.h>\n"
    "#include <unistd.h>\n"
    "static long long now, failed;\n"
    "int clock_gettime(clockid_t clock, struct timespec *time) {\n"
    "    *time = (struct timespec){now / 1000000000, now % 1000000000};\n"
    "    return 0;\n"
    "}\n"
    "int nanosleep(const struct timespec *time, struct timespec *left) {\n"
    "    now += time->tv_sec * 1000000000LL + time->tv_nsec;\n"
    "    return 0;\n"
    "}\n"
    "static pid_t child;\n"
    "static fibretry_outcome fail_slowly(fibretry_attempt *attempt, void *context) {\n"
    "    if (attempt->number == 1)\n"
    "        child = fork();\n"
    "    else\n"
    "        printf(\"%d,%.9f\\n\", child == 0, (now - failed) / 1e9);\n"
    "    failed = now += 100 * FIBRETRY_SECOND;\n"
    "    return attempt->number < 99 ? FIBRETRY_TIMED_OUT : FIBRETRY_FAILED;\n"
    "}\n"
    "int main(void) { return fibretry_call(NULL, fail_slowly, NULL) != FIBRETRY_TRY_AGAIN; }\n";

Test(standalone, a_call_with_no_policy_makes_ten_retries_with_jitter_of_its_own)
{
    cr_assert(g_file_set_contents("work/main.c", ON_A_FAKE_CLOCK, -1, NULL));
    const char *waits =
        shell_ok("cc main.c ./*.o && echo child,wait && ./a.out | sort -s -t, -k1,1");
    static const double nominal_s[] = {1, 1, 2, 3, 5, 8, 13, 21, 34, 55};
    cr_assert_eq(csv_rows(waits), 2 * COUNT_OF(nominal_s));
    for (size_t k = 0; k < COUNT_OF(nominal_s); k++) {
        const double wait_s = csv_number(waits, k, "wait");
        cr_assert(wait_s >= nominal_s[k] / 2 && wait_s <= nominal_s[k]);
        cr_assert_neq(wait_s, csv_number(waits, k + COUNT_OF(nominal_s), "wait"));
    }
}
