/* The suites check their answers, and report what was measured. */
#include "bench/report/sections.h"
#include "bench/term.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>

TestSuite(bench_suites, .init = scratch_enter, .fini = scratch_leave);

static void expect_checked(const Suite *suite)
{
    for (size_t i = 0; i < suite->contender_count; i++) {
        Error error = {0};
        Term *term = suite->prepare(&suite->contenders[i], 20, &error);
        cr_assert(term && mpz_cmp_ui(term->expected, 6765) == 0);
        cr_assert(suite->run(term, 3));
        mpz_add_ui(term->expected, term->expected, 1);
        cr_assert_not(term_residue_matches(term->expected, 20));
        cr_assert_not(suite->run(term, 1), "%s is not checked", suite->contenders[i].name);
        suite->release(term);
    }
}

Test(bench_suites, every_contender_has_its_answer_checked)
{
    expect_checked(&word_suite);
    expect_checked(&big_suite);
    expect_checked(&reach_suite);
}

Test(bench_suites, binary_and_decimal_answers_are_checked)
{
    for (size_t i = 0; i < speed_suite.contender_count; i++) {
        const Contender *contender = &speed_suite.contenders[i];
        Term *term = speed_suite.prepare(contender, 20, &(Error){0});
        cr_assert(term && speed_suite.run(term, 2));
        cr_assert_eq(term->digits != NULL, strstr(contender->name, "decimal") != NULL);
        if (term->digits)
            term->digits[0]++;
        else
            mpz_add_ui(term->expected, term->expected, 1);
        cr_assert_not(speed_suite.run(term, 1), "%s is not checked", contender->name);
        speed_suite.release(term);
    }
}

static bool wrong_at_4(void *context, uint64_t calls)
{
    const Term *term = context;
    return word_suite.run(context, calls) && term->n != 4;
}

Test(bench_suites, a_wrong_answer_fails_the_run)
{
    Suite suite = word_suite;
    suite.run = wrong_at_4;
    Results results = {.suites = {{.suite = &suite}}, .suite_count = 1, .quick = true};
    Error error = {0};
    cr_assert_not(results_measure(&results, &error));
    assert_contains(error.message,
                    "recursive gave a wrong answer, or none, at n = 4 in suite word");
    cr_assert_eq(results.timings.count, 0);
    results_free(&results);
}

Test(bench_suites, the_experiment_stands_beside_the_articles_figures)
{
    Timing rows[] = {
        {"word", "recursive", 48, 1, {12e9, 11e9, 13e9, 3, 0}, 1, {0}, 0, 0},
        {"word", "iterative", 48, 1, {20, 19, 21, 41, 0}, 1000, {0}, 0, 0},
    };
    Timing doubling = {"word", "doubling", 48, 1, {7, 6, 8, 41, 0}, 1000, {0}, 0, 0};
    const SuiteResult result = {
        .suite = &word_suite,
        .curves = {
            [RECURSIVE] = {&rows[0], 1}, [ITERATIVE] = {&rows[1], 1}, [DOUBLING] = {&doubling, 1}}};
    Output output = {.verdict = g_string_new(""), .notes = g_string_new("")};
    finding_conclude(&result, NULL, output.verdict);
    cr_assert_str_eq(
        output.verdict->str,
        "Use fast doubling: it finds F(48) in 7 ns, where the plain loop takes 20 ns. The "
        "article's experiment holds: F(48) takes 12 s by recursion and 20 ns by the loop.\n");
    doubling.ns.median = 70;
    finding_conclude(&result, NULL, output.verdict);
    assert_contains(output.verdict->str, "Use the loop: it finds F(48) in 20 ns.");

    Error error = {0};
    cr_assert(report_open(&output.report, "work/out", "article.csv", &error));
    article_present(&result, &output);
    cr_assert(report_publish(&output.report, "fibbench", &error), "%s", error.message);
    output_close(&output);
    const char *csv = shell_ok("cat out/article.csv");
    cr_assert(csv_number(csv, 0, "article_ns") == 30.101e9 &&
              csv_number(csv, 1, "median_ns") == 20);
    assert_contains(shell_ok("cat out/report.html"), "30.101 s");
    assert_contains(shell_ok("cat out/article.svg"), "0.266 ms");
}

Test(bench_suites, every_retry_delay_is_checked)
{
    for (size_t i = 0; i < retry_suite.contender_count; i++) {
        Error error = {0};
        /* The context starts with the expected answers. */
        int64_t *expected = retry_suite.prepare(&retry_suite.contenders[i], 1000000000, &error);
        cr_assert(expected && retry_suite.run(expected, 40));
        expected[15]++;
        cr_assert_not(retry_suite.run(expected, 16));
        retry_suite.release(expected);
    }
}
