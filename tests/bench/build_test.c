/* The Makefile, asked as a user would ask it. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>

/* The tests themselves run under make. A link keeps spaces out of the build's path. */
#define MAKE                                                                                       \
    "ln -sf \"$SOURCE\"/{Makefile,bench,common,fib,scripts,sim,tests} . && "                       \
    "env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS -u BUILD make "

TestSuite(build, .init = scratch_enter, .fini = scratch_leave);

Test(build, flags_may_hold_quotes_and_reach_the_report_whole)
{
    shell_ok(MAKE "build/obj/bench/machine.o CPPFLAGS=\"-DA='b c'\" "
                  "CFLAGS=\"-DNOTE='a b' -DTEXT='\\\"c\\\\n\\\"'\"");
    shell_ok("grep -aqF -- \"-DNOTE='a b' -DTEXT='\\\"c\\\\n\\\"'\" build/obj/bench/machine.o");
}

Test(build, it_uses_all_cores_unless_told_otherwise)
{
#define JOBS "-f Makefile -f jobs.mk jobs"
    shell_ok("echo 'jobs: ; @echo $(filter -j%%,$(MAKEFLAGS))' > jobs.mk");
    shell_ok("test \"$(" MAKE JOBS ")\" = -j$(nproc)");
    cr_assert_str_eq(shell_ok(MAKE "-j7 " JOBS), "-j7\n");
    cr_assert_str_eq(shell_ok(MAKE "-j1 " JOBS), "-j1\n");
}

Test(build, deps_installs_only_what_the_other_goals_need)
{
    assert_contains(shell_ok(MAKE "-n deps test -o test"), "install build fonts plot test zones\n");
    assert_contains(shell_ok(MAKE "-n deps bench -o bench"), "install build fonts plot\n");
    assert_contains(shell_ok(MAKE "-n deps"), "install \n");
}
