/* What release 1.0 promised. Later releases may add to it; the files in release-1.0 never change.
 */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

#define HERE "\"$SOURCE\"/tests/compatibility/"

TestSuite(release, .init = scratch_enter, .fini = scratch_leave);

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end ? end + 1 : line + strlen(line);
}

/* A comma may follow the fact, because a table may gain columns at its end. */
static bool has_fact(const char *facts, const char *fact, size_t length)
{
    for (const char *line = facts; *line; line = next_line(line))
        if (strncmp(line, fact, length) == 0 && (line[length] == '\n' || line[length] == ','))
            return true;
    return false;
}

static void expect_kept(const char *topic)
{
    const char *promised = shell_ok("cat " HERE "release-1.0/%s.txt", topic);
    const char *today = shell_ok("bash " HERE "describe.sh %s", topic);
    cr_assert_str_not_empty(promised);
    for (const char *fact = promised; *fact; fact = next_line(fact)) {
        const size_t length = strcspn(fact, "\n");
        cr_expect(has_fact(today, fact, length), "no longer true: %.*s", (int)length, fact);
    }
}

Test(release, flags_are_kept)
{
    expect_kept("flags");
}

Test(release, presets_keep_their_specs)
{
    expect_kept("presets");
}

Test(release, symbols_are_still_exported)
{
    expect_kept("symbols");
}

Test(release, fibsim_keeps_its_files_and_columns)
{
    expect_kept("fibsim-reports");
}

Test(release, fibbench_keeps_its_files_and_columns)
{
    expect_kept("fibbench-reports");
}

/* The Makefile builds program.c with the release's headers, and again with today's. */
Test(release, a_program_built_for_it_runs_on_todays_libraries)
{
    shell_ok("ln -s \"$BUILT\"/lib/libfib.so." PROJECT_VERSION " libfib.so.1 && "
             "ln -s \"$BUILT\"/lib/libfibretry.so." PROJECT_VERSION " libfibretry.so.1");
    shell_ok("LD_LIBRARY_PATH=. \"$BUILT\"/compatibility/old-headers > old");
    shell_ok("LD_LIBRARY_PATH=. \"$BUILT\"/compatibility/new-headers > new");
    shell_ok("test -s old && diff old new >&2");
}

/* Only a full run writes this table, after timing F(48) by recursion: too slow for a test. */
Test(release, fibbench_still_names_the_articles_table)
{
    shell_ok(
        "grep -aqF article.csv \"$BUILT\"/bin/fibbench && grep -aqF "
        "algorithm,n,article_ns,median_ns,ci_low_ns,ci_high_ns,samples \"$BUILT\"/bin/fibbench");
}
