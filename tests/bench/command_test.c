/* The fibbench command, as a user runs it. Nothing here depends on how long anything took. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

#define HEADER "suite,algorithm,n,threads,median_ns,ci_low_ns,ci_high_ns,samples"
#define QUICK_WORD "fibbench --quick --suite word"

TestSuite(bench_command, .init = scratch_enter, .fini = scratch_leave);

Test(bench_command, a_quick_run_writes_the_whole_report)
{
    const char *printed = shell_ok("fibbench --quick | tee said | tr '\\n' ' '");
    cr_assert(strncmp(printed, "Use ", 4) == 0);
    assert_contains(printed, "The article's experiment holds");
    assert_lacks(printed, "rand_r");
    shell_ok("test $(wc -l < said) -le 38"); /* a full run adds 7 lines, for F(48) */
    assert_lacks(shell_ok("sed /base64/d said results/bench/report.html"), "target");
    assert_contains(printed, "results/bench/report.html");
    cr_assert_str_eq(
        shell_ok("cd results/bench; LC_ALL=C; echo *"),
        "big.dat big.gp big.png big.svg crossovers.csv growth.csv machine.csv "
        "memory.dat memory.gp memory.png memory.svg "
        "montecarlo-ratios.csv montecarlo.dat montecarlo.gp montecarlo.png montecarlo.svg "
        "report.html retry.dat retry.gp retry.png retry.svg speed-ratios.csv speed.dat "
        "speed.gp speed.png speed.svg timings.csv "
        "word.dat word.gp word.png word.svg work.csv work.dat work.gp work.png work.svg\n");
    cr_assert_str_eq(
        shell_ok("awk -F, '$3 == 10000000 { print $1, $2 }' results/bench/timings.csv"),
        "big matrix\nbig doubling\nbig gmp\nbig auto\n");
    cr_assert_eq(csv_rows(shell_ok("cat results/bench/growth.csv")), 13);
    assert_contains(shell_ok("cat results/bench/machine.csv"), "-std=c11");

    const char *page = shell_ok("cat results/bench/report.html");
    assert_contains(page, "theory says 1.618^n");
    assert_contains(page, "<pre>fibbench --quick</pre>");
    assert_contains(page, "data:image/svg+xml;base64,");
    cr_assert_str_empty(shell_ok(
        "cd results/bench && mv big.png old.png && gnuplot big.gp 2>&1 && cmp big.png old.png"));
}

Test(bench_command, csv_prints_the_table_and_writes_nothing)
{
    const char *csv = shell_ok(QUICK_WORD " --suite word --csv");
    cr_assert(strncmp(csv, HEADER, strlen(HEADER)) == 0);
    cr_assert_str_empty(shell_ok("ls -A"));
    size_t at_93 = 0;
    for (size_t row = 0; row < csv_rows(csv); row++) {
        cr_assert_str_eq(csv_cell(csv, row, "suite"), "word");
        const double median = csv_number(csv, row, "median_ns");
        cr_assert(0 < csv_number(csv, row, "ci_low_ns") &&
                  csv_number(csv, row, "ci_low_ns") <= median &&
                  median <= csv_number(csv, row, "ci_high_ns"));
        at_93 += csv_number(csv, row, "n") == 93;
    }
    cr_assert_eq(at_93, 5);
}

Test(bench_command, a_baseline_shows_what_changed)
{
    shell_ok("printf '%%s\\n' " HEADER
             " word,matrix,93,1,1e9,1e9,1e9,9 word,gmp,93,1,1e-6,1e-6,1e-6,9 "
             "word,doubling,93,1,5,1e-6,1e9,9 > old.csv");
    const char *said = shell_ok(QUICK_WORD " --baseline old.csv --out new | tr '\\n' ' '");
    assert_contains(said, "1 faster, 1 slower, 1 within noise");
    assert_contains(said, "not in the baseline");
    cr_assert_str_eq(shell_ok("awk -F, '$3 == 93 { print $2, $NF }' new/timings.csv"),
                     "iterative new\nmemoized new\nmatrix faster\ndoubling same\ngmp slower\n");
    assert_lacks(shell_ok(QUICK_WORD " --baseline new/timings.csv --out new | tr '\\n' ' '"),
                 "not in the baseline");
}

Test(bench_command, a_named_suite_is_shown)
{
    assert_contains(shell_ok("fibbench --quick --suite retry"), "rand_r");
}

Test(bench_command, fail_on_slower_fails_only_for_a_slowdown)
{
    shell_ok("printf '%%s\\n' " HEADER " word,matrix,93,1,1e9,1e9,1e9,9 > slow.csv");
    shell_ok("printf '%%s\\n' " HEADER " word,matrix,93,1,1e-6,1e-6,1e-6,9 > fast.csv");
    shell_ok(QUICK_WORD " --csv --baseline slow.csv --fail-on-slower");
    const Outcome outcome = shell(QUICK_WORD " --baseline fast.csv --fail-on-slower");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "1 case is slower");
    assert_contains(shell_ok("cat results/bench/timings.csv"), ",slower");
    assert_refused("fibbench --fail-on-slower", 2, "add --baseline");
}

Test(bench_command, bad_input_is_refused_before_any_work)
{
    assert_refused("fibbench --suite wrod", 2, "word");
    assert_refused("fibbench --quik", 2, "did you mean --quick?");
    assert_refused("fibbench big", 2, "unexpected argument");
    assert_refused("fibbench --baseline none.csv", 2, "cannot read baseline 'none.csv'");
    assert_refused("printf '" HEADER
                   "\\nbig,gmp,5,1,2,1,3,9' | fibbench --suite word --baseline /dev/stdin",
                   2, "no suite in common");
    cr_assert_str_empty(shell_ok("ls -A"));
    assert_refused("touch file; fibbench --out file", 2, "file");
}

Test(bench_command, the_tables_survive_a_failure_of_gnuplot)
{
    shell_ok("mkdir bin; printf '#!/bin/sh\\necho no fonts; exit 1\\n' > bin/gnuplot; chmod +x "
             "bin/gnuplot");
    assert_refused("PATH=$PWD/bin:$PATH " QUICK_WORD " --out out", 1,
                   "the tables are saved in 'out'");
    assert_contains(shell_ok("cat out/timings.csv"), "word,doubling,93,1,");
}

Test(bench_command, a_failed_run_leaves_the_last_report_whole)
{
    shell_ok(QUICK_WORD " --out '<a> b' && cp -r '<a> b' before");
    assert_contains(shell_ok("cat before/report.html"), "&lt;a&gt; b");
    assert_refused("ulimit -f 1; " QUICK_WORD " --out '<a> b'", 1, "too large");
    cr_assert_str_empty(shell_ok("diff -r before '<a> b'"));
}

Test(bench_command, help_lists_the_suites)
{
    assert_contains(shell_ok("fibbench --help"), "Fibonacci numbers in GMP integers");
    assert_contains(shell_ok("fibbench --version"), "fibbench " PROJECT_VERSION);
}
