#include "bench/baseline.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <fcntl.h>

#define HEADER "suite,algorithm,n,threads,median_ns,ci_low_ns,ci_high_ns,samples\n"

TestSuite(bench_baseline, .init = scratch_enter, .fini = scratch_leave);

static bool read_text(const char *csv, Timings *timings, Error *error)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_append(text, csv);
    cr_assert(g_file_set_contents("old.csv", text->str, (gssize)text->len, NULL));
    return baseline_read("old.csv", timings, error);
}

Test(bench_baseline, reads_a_file_that_a_spreadsheet_has_rearranged)
{
    Timings timings = {0};
    Error error = {0};
    cr_assert(
        read_text(
            "\xef\xbb\xbfN,note,samples,ci_high_ns,ci_low_ns,median_ns,threads,algorithm,suite\r\n"
            "1E+07,\"a, b\",41,3.5E+07,1.5e7,2.5e7,2,\"gmp\",big\r\n\r\n",
            &timings, &error),
        "%s", error.message);
    Timing like = {.suite = "big", .algorithm = "gmp", .n = 10000000, .threads = 2};
    const Timing *row = timings_find(&timings, &like);
    cr_assert(row && row->ns.median == 2.5e7 && row->ns.low == 1.5e7 && row->ns.high == 3.5e7 &&
              row->ns.samples == 41);
    like.threads = 1;
    cr_assert_null(timings_find(&timings, &like));
    g_free(timings.rows);
}

Test(bench_baseline, reads_semicolons_tabs_and_their_decimal_commas)
{
    static const char *const files[] = {
        "suite;algorithm;n;threads;median_ns;ci_low_ns;ci_high_ns;samples\nword;gmp;5;1;2.5;1;3;"
        "9\n",
        "suite;algorithm;n;threads;median_ns;ci_low_ns;ci_high_ns;samples;a, b\r\n"
        "word;gmp;5,00E+00;1;2,5;1;3;9;c\r\n",
        "suite\tnote\talgorithm\tn\tthreads\tmedian_ns\tci_low_ns\tci_high_ns\tsamples\n"
        "\"word\"\t\tgmp\t5\t1\t2,5\t1\t3\t9\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Timings timings = {0};
        Error error = {0};
        cr_assert(read_text(files[i], &timings, &error), "%s", error.message);
        cr_assert(timings.count == 1 && timings.rows->n == 5 && timings.rows->ns.median == 2.5);
        g_free(timings.rows);
    }
}

Test(bench_baseline, says_what_is_wrong_with_a_bad_file)
{
    static const char *const cases[][2] = {
        {"", "has no timings"},
        {HEADER, "has no timings"},
        {"suite,algorithm\nword,gmp\n", "row 1: column n is missing"},
        {HEADER "word,gmp,5,1,2,1\n", "row 2: column ci_high_ns is missing"},
        {HEADER "word,gmp,5,1,nan,1,3,9\n", "median_ns 'nan' is not a time"},
        {HEADER "word,gmp,5,1,0,0,0,9\n", "median_ns '0' is not a time"},
        {HEADER "word,gmp,-5,1,2,1,3,9\n", "n '-5' is not a count"},
        {HEADER "word,gmp,5,1e12,2,1,3,9\n", "threads '1e12' is too large"},
        {HEADER "word,,5,1,2,1,3,9\n", "algorithm '' is empty"},
        {HEADER "word,gmp,5,1,2,3,1,9\n", "ci_low_ns is above"},
        {HEADER "word,\"gmp,5,1,2,1,3,9\n", "the quote opened on line 2 is never closed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Timings timings = {0};
        Error error = {0};
        cr_assert_not(read_text(cases[i][0], &timings, &error));
        cr_assert_eq(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[i][1]);
        g_free(timings.rows);
    }
    assert_refused("fibbench --baseline .", 2, "Is a directory");
    assert_refused("truncate -s 17M huge; fibbench --baseline huge", 2, "limit of 16 MiB");
}

static Change from_90_to_100(double low, double high, size_t samples)
{
    const Timing old = {.ns = {.median = 95, .low = 90, .high = 100, .samples = 41}};
    const Timing now = {
        .ns = {.median = (low + high) / 2, .low = low, .high = high, .samples = samples}};
    return change_between(&old, &now, true);
}

Test(bench_baseline, only_a_change_beyond_noise_counts)
{
    cr_assert_eq(from_90_to_100(111, 112, 41), CHANGE_SLOWER);
    cr_assert_eq(from_90_to_100(109, 112, 41), CHANGE_NONE);
    cr_assert_eq(from_90_to_100(95, 900, 41), CHANGE_NONE);
    cr_assert_eq(from_90_to_100(70, 82, 41), CHANGE_NONE);
    cr_assert_eq(from_90_to_100(70, 81, 41), CHANGE_FASTER);
    cr_assert_eq(from_90_to_100(500, 500, 1), CHANGE_UNKNOWN);
}

static Timing exactly(double ns, int64_t n)
{
    return (Timing){"word", "gmp", n, 1, {ns, ns, ns, 41, 0}, 1, {0}, 0, 0};
}

static Change on_a_busy_machine(double old_ns, double now_ns)
{
    const Timing old = exactly(old_ns, 1);
    const Timing now = exactly(now_ns, 1);
    return change_between(&old, &now, false);
}

Test(bench_baseline, a_busy_machine_hides_only_what_it_could_have_caused)
{
    cr_assert_eq(on_a_busy_machine(100, 105), CHANGE_NONE);
    cr_assert_eq(on_a_busy_machine(100, 190), CHANGE_UNKNOWN);
    cr_assert_eq(on_a_busy_machine(190, 100), CHANGE_UNKNOWN);
    cr_assert_eq(on_a_busy_machine(100, 230), CHANGE_SLOWER);
    cr_assert_eq(on_a_busy_machine(230, 100), CHANGE_FASTER);
    cr_assert_eq(on_a_busy_machine(8e7, 1e7), CHANGE_UNKNOWN);
    cr_assert_eq(on_a_busy_machine(3e8, 1e7), CHANGE_FASTER);
}

Test(bench_baseline, waiting_for_a_core_is_not_slower_code)
{
    const Timing old = exactly(1e7, 1);
    Timing now = exactly(8e7, 1);
    now.stretch = 1;
    cr_assert_eq(change_between(&old, &now, false), CHANGE_SLOWER);
    now.stretch = 7;
    cr_assert_eq(change_between(&old, &now, false), CHANGE_UNKNOWN);
    cr_assert_eq(change_between(&old, &now, true), CHANGE_UNKNOWN);
}

Test(bench_baseline, steady_means_tight_intervals_and_an_unmoved_control)
{
    Timing old[] = {exactly(100, 1), exactly(100, 2)};
    Timing now[] = {exactly(103, 1), exactly(180, 2)};
    const Timings baseline = {old, 2};
    const Curve suite = {now, 2};
    const Curve control = {now, 1};
    cr_assert(baseline_is_steady(&baseline, suite, control));
    cr_assert_not(baseline_is_steady(&baseline, suite, (Curve){0}));
    old[1].ns.high = 130;
    cr_assert_not(baseline_is_steady(&baseline, suite, control));
    old[1].ns.high = 100;
    now[1].ns.high = 230;
    cr_assert_not(baseline_is_steady(&baseline, suite, control));
    now[1].ns.high = 180;
    now[0] = exactly(112, 1);
    cr_assert_not(baseline_is_steady(&baseline, suite, control));
    now[0] = exactly(89, 1);
    cr_assert_not(baseline_is_steady(&baseline, suite, control));
}
