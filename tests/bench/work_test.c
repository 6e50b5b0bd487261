/* The counts of work, against closed forms. */
#include "bench/term.h"
#include "bench/work.h"

#include <criterion/criterion.h>

static Work count(size_t contender, uint64_t n)
{
    Work work;
    Error error = {0};
    cr_assert(work_count(contender, (int64_t)n, &work, &error), "%s", error.message);
    return work;
}

static void assert_counts(Work work, uint64_t calls, uint64_t additions, uint64_t multiplications,
                          uint64_t depth)
{
    cr_assert(work.calls == calls && work.additions == additions &&
                  work.multiplications == multiplications && work.stack_depth == depth,
              "algorithm %zu at n = %d", work.contender, (int)work.n);
}

Test(bench_work, the_recursion_makes_twice_as_many_calls_as_its_answer)
{
    for (uint64_t n = 2, previous = 1, term = 1; n <= 25; n++) {
        assert_counts(count(RECURSIVE, n), 2 * term - 1, term - 1, 0, n - 1);
        term += previous;
        previous = term - previous;
    }
}

Test(bench_work, the_others_in_one_word)
{
    for (uint64_t n = 2; n <= 93; n++) {
        const uint64_t steps = 63 - __builtin_clzll(n);
        const uint64_t odd_steps = __builtin_popcountll(n) - 1;
        assert_counts(count(ITERATIVE, n), 1, n - 1, 0, 1);
        assert_counts(count(MEMOIZED, n), 2 * n - 3, n - 2, 0, n - 1);
        assert_counts(count(MATRIX, n), 1, 3 * steps + odd_steps, 3 * steps, 1);
        assert_counts(count(DOUBLING, n), 1, 2 * steps + odd_steps, 3 * steps, 1);
    }
}

Test(bench_work, in_big_integers)
{
    assert_counts(count(ITERATIVE, 4096), 1, 4095, 0, 1);
    assert_counts(count(MEMOIZED, 4096), 1, 4094, 0, 1);
    assert_counts(count(MATRIX, 4096), 1, 3 * 12 + 1 + 1, 3 * 12 + 1, 1);
    cr_assert_eq(count(DOUBLING, 8192).multiplications, count(DOUBLING, 4096).multiplications + 2);
}

Test(bench_work, memory_is_the_terms_and_frames_that_are_held)
{
    const double term_bytes = 20000 * 0.69424 / 8;
    cr_assert_float_eq(count(ITERATIVE, 20000).peak_bytes / (2 * term_bytes), 1.15, 0.15);
    cr_assert_float_eq(count(MEMOIZED, 20000).peak_bytes / (10000 * term_bytes), 1.025, 0.015);

    const uint64_t frame = count(RECURSIVE, 11).peak_bytes - count(RECURSIVE, 10).peak_bytes;
    cr_assert_geq(frame, sizeof(void *));
    cr_assert_eq(count(RECURSIVE, 20).peak_bytes, count(RECURSIVE, 10).peak_bytes + 10 * frame);
    cr_assert_eq(count(ITERATIVE, 90).peak_bytes, count(ITERATIVE, 10).peak_bytes);
}
