/* A Text that ran out of memory stops all output, even if only a copy of its string is used. */
#include "common/cli/terminal.h"
#include "common/report/report.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

TestSuite(lost_text, .init = scratch_enter, .fini = scratch_leave);

static void lose_text(void)
{
    Text text = {0};
    text_fail(&text);
    text_free(&text);
}

Test(lost_text, is_never_published)
{
    Report report;
    Error error = {0};
    cr_assert(report_open(&report, "work/out", "main.csv", &error));
    lose_text();
    cr_assert_not(report_publish(&report, "command", &error));
    report_close(&report);
    assert_contains(error.message, "memory");
    cr_assert_str_empty(shell_ok("ls -A out"));
}

Test(lost_text, is_never_printed)
{
    cr_redirect_stdout();
    cr_redirect_stderr();
    lose_text();
    terminal_paragraphs("half a verdict");
    cr_assert_eq(terminal_finish(&(Error){0}), ERROR_SYSTEM);
    cr_assert_stdout_eq_str("");
}
