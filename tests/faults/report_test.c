/* Whatever goes wrong while a report is made, the last one stays whole and nothing of the user's is
 * lost. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <signal.h>

#define RUN "fibsim run --trials 1000 --recovery uniform:max=1m "

/* Every command that writes a report. */
static const char *const COMMANDS[] = {
    RUN,
    "fibsim advise --recovery uniform:max=1m",
    "fibsim fleet --clients 50 --runs 2 --policy grpc",
    "fibsim libraries --trials 100",
    "fibsim history \"$SOURCE/docs/examples/invented-incidents.csv\"",
    "fibbench --quick --suite retry",
};

TestSuite(report_faults, .init = scratch_enter, .fini = scratch_leave);

static void make_last_report(void)
{
    shell_ok(RUN "--seed 99 --out r && cp -a r before");
}

static void fake_gnuplot(const char *body)
{
    shell_ok(
        "mkdir -p bin && printf '#!/bin/sh\\n%%s\\n' '%s' > bin/gnuplot && chmod +x bin/gnuplot",
        body);
}

Test(report_faults, a_full_disk)
{
    make_last_report();
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        for (int kilobytes = 1; kilobytes <= 16; kilobytes *= 16) {
            const Outcome outcome =
                shell("ulimit -f %d; %s --out r > /dev/null", kilobytes, COMMANDS[i]);
            cr_assert_eq(outcome.status, 1, "%s", COMMANDS[i]);
            assert_contains(outcome.err, "make room");
            shell_ok("diff -r before r");
        }
    }
}

Test(report_faults, a_full_or_closed_standard_output)
{
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        const Outcome full = shell("%s --csv > /dev/full", COMMANDS[i]);
        cr_assert_eq(full.status, 1, "%s", COMMANDS[i]);
        assert_contains(full.err, "No space left");
    }
    assert_refused("set -o pipefail; fibsim schedule fixed --count 1e6 | true", 1, "Broken pipe");
    assert_refused("set -o pipefail; fib 1e7 | true", 1, "Broken pipe");
    assert_refused(RUN "--out r >&-", 1, "standard output");
    shell_ok(RUN "--csv | cmp - r/summary.csv && tail -n 1 r/report.html | grep -x '</html>'");
}

Test(report_faults, an_unwritable_folder)
{
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        const Outcome outcome =
            shell("%s --out /proc/self/report", COMMANDS[i]); /* even for root */
        cr_assert_eq(outcome.status, 1, "%s", COMMANDS[i]);
        assert_contains(outcome.err, "choose another folder with --out");
    }
}

Test(report_faults, a_signal_while_drawing)
{
    make_last_report();
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        fake_gnuplot("echo half > cost.png; kill -$SIGNAL $PPID; exec sleep 9");
        cr_assert_eq(shell("SIGNAL=%d PATH=$PWD/bin:$PATH " RUN "--out r", signals[i]).status,
                     128 + signals[i]);
        shell_ok("diff -r before r");
    }
    fake_gnuplot("echo half > cost.png; kill -KILL $PPID");
    cr_assert_eq(shell("PATH=$PWD/bin:$PATH " RUN "--out r").status, 128 + SIGKILL);
    shell_ok("diff -r -x '.fibretry-draft-*' before r");
    shell_ok(RUN "--seed 99 --out r && diff -r before r");
}

Test(report_faults, ctrl_c_while_simulating, .timeout = 120)
{
    make_last_report();
    static const char *const endless[] = {RUN "--trials 1e12 --force",
                                          "fibsim fleet --runs 1e6 --force"};
    for (size_t i = 0; i < COUNT_OF(endless); i++) {
        cr_assert_eq(shell("timeout --preserve-status -s INT 0.5 %s --out r", endless[i]).status,
                     128 + SIGINT);
        shell_ok("diff -r before r");
    }
}

/* The state that SIGKILL leaves between two renames. */
Test(report_faults, a_kill_while_publishing_is_finished_by_the_next_run)
{
    make_last_report();
    shell_ok("fibsim advise --out r/.fibretry-complete && cp -a r/.fibretry-complete new && "
             "mv r/.fibretry-complete/advice.csv r");
    cr_assert_eq(shell("fibsim advise --recovery pareto:shape=1,min=1 --out r").status, 2);
    shell_ok("diff -r new r");
}

Test(report_faults, two_runs_at_once_do_not_mix)
{
    shell_ok("for seed in 1 2; do mkdir $seed; (cd $seed && " RUN "--seed $seed --out r); done");
    for (int round = 0; round < 2; round++)
        shell_ok(RUN "--seed 1 --out r & " RUN "--seed 2 --out r && wait $! && "
                     "{ diff -r 1/r r || diff -r 2/r r; }");
}

Test(report_faults, the_users_files_survive_and_our_stale_ones_do_not)
{
    shell_ok(
        "mkdir -p mine/notes && cp \"$SOURCE/docs/examples/invented-incidents.csv\" mine/in.csv "
        "&& echo x | tee mine/photo.png mine/plot.gp mine/notes/a > /dev/null && cp -a mine r");
    shell_ok(RUN "--history r/in.csv --out r && test -s r/cost.png");
    shell_ok(
        "fibsim advise --history r/in.csv --out r && test ! -e r/cost.png -a ! -e r/summary.csv");
    shell_ok("for file in in.csv photo.png plot.gp notes/a; do cmp mine/$file r/$file; done");

    shell_ok("cp mine/in.csv r/summary.csv");
    const Outcome clash = shell(RUN "--history r/summary.csv --out r");
    cr_assert_eq(clash.status, 2);
    assert_contains(clash.err, "'r/summary.csv' is not from an earlier report");
    shell_ok("cmp mine/in.csv r/summary.csv && test -s r/advice.csv");
}

Test(report_faults, a_damaged_manifest_removes_nothing_else)
{
    make_last_report();
    shell_ok("touch outside r/cut && printf '../outside\\n\\ncut' >> r/.fibretry-manifest");
    shell_ok(RUN "--out r && test -e outside -a -e r/cut");
}

Test(report_faults, gnuplot_fails_or_only_pretends_to_work)
{
    static const char *const fakes[] = {"echo no fonts; exit 1", "exit 0", "kill -SEGV $$"};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        fake_gnuplot(fakes[i % COUNT_OF(fakes)]);
        const Outcome outcome = shell("PATH=$PWD/bin:$PATH %s --out r", COMMANDS[i]);
        cr_assert_eq(outcome.status, 1, "%s", COMMANDS[i]);
        assert_contains(outcome.err, "the tables are saved in 'r'");
        shell_ok("ls r/*.csv && ! ls r/*.png && grep -q 'Missing plots' r/report.html");
    }
}
