/* The forms of doubling against GMP, on both sides of each point where the choice changes. */
#include "fib/numbers/decimal.h"
#include "fib/numbers/doubling.h"
#include "fib/numbers/plan.h"
#include "fib/numbers/threads.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* `expected` is F(n), which each number of threads must give as an integer or as text. */
static void expect_term(mpz_srcptr expected, int64_t n, int base)
{
    char *digits = base == FIB_NO_TEXT ? NULL : mpz_get_str(NULL, base, expected);
    mpz_t value;
    mpz_init(value);
    for (unsigned threads = 1; threads <= 2; threads++) {
        char *text = NULL;
        if (digits == NULL) {
            cr_assert_eq(fib_mpz(value, FIB_DOUBLING, n, threads), FIB_OK);
            cr_assert_eq(mpz_cmp(value, expected), 0, "F(%ld), %u threads", n, threads);
        } else {
            cr_assert_eq(fib_text(&text, FIB_AUTO, n, base, threads), FIB_OK);
            cr_assert_eq(strcmp(text, digits), 0, "F(%ld), %u threads", n, threads);
        }
        free(text);
    }
    mpz_clear(value);
    free(digits);
}

/* Four indices in a row take every pair of last two steps. Two of them are negative. */
static void expect_around(int64_t threshold, int base)
{
    mpz_t expected;
    mpz_init(expected);
    for (int64_t n = threshold - 2; n < threshold + 2; n++) {
        mpz_fib_ui(expected, (unsigned long)n);
        if (n >= threshold && n % 2 == 0)
            mpz_neg(expected, expected);
        expect_term(expected, n >= threshold ? -n : n, base);
    }
    mpz_clear(expected);
}

Test(fib_plan, integers_match_gmp_where_threads_start)
{
    expect_around(FIB_BINARY_THREADS_FROM, FIB_NO_TEXT);
    expect_around(FIB_BINARY_THREADS_FROM + 2, FIB_NO_TEXT);
    expect_around(FIB_BINARY_THREADS_FROM, 16);
    /* Here the squares of F(n / 8) come to be worth a thread. */
    const int64_t n = (int64_t)(8 * (FIB_THREAD_FROM_LIMBS - 1) * GMP_NUMB_BITS / 0.6942419);
    expect_around(n, FIB_NO_TEXT);
    expect_around(n + 1000, FIB_NO_TEXT);
}

Test(fib_plan, text_matches_gmp_where_decimal_and_threads_start)
{
    expect_around(FIB_DECIMAL_FROM, 10);
    expect_around(FIB_DECIMAL_FROM + 2, 10);
    expect_around(FIB_DECIMAL_THREADS_FROM, 10);
    expect_around(FIB_DECIMAL_THREADS_FROM + 2, 10);
    /* Here the squares of F(n / 4), in places of 17 digits, come to be worth a thread. */
    const int64_t n = (int64_t)(4 * (FIB_THREAD_FROM_LIMBS - 1) * 17 / 0.2089876);
    expect_around(n, 10);
    expect_around(n + 1000, 10);
}

#if FIB_HAS_DECIMAL
Test(fib_plan, text_matches_gmp_where_the_places_narrow)
{
    uint32_t n = 1;
    for (unsigned width = FIB_WIDEST; width >= 17; width--) {
        while (fib_decimal_width(n) == width)
            n++;
        expect_around(n, 10);
    }
}
#endif

static pthread_t caller;
static atomic_bool other_thread_ran;

static void *watched_malloc(size_t size)
{
    if (!pthread_equal(pthread_self(), caller))
        other_thread_ran = true;
    return malloc(size);
}

static bool starts_a_thread(int64_t n, int base, unsigned threads)
{
    caller = pthread_self();
    other_thread_ran = false;
    mp_set_memory_functions(watched_malloc, NULL, NULL);
    char *text = NULL;
    cr_assert_eq(fib_text(&text, FIB_AUTO, n, base, threads), FIB_OK);
    free(text);
    return other_thread_ran;
}

Test(fib_plan, only_large_work_starts_a_thread_and_only_if_allowed)
{
    cr_assert_not(starts_a_thread(FIB_DECIMAL_THREADS_FROM - 1, 10, 64));
    cr_assert_not(starts_a_thread(FIB_BINARY_THREADS_FROM - 1, 16, 64));
    cr_assert_not(starts_a_thread(2000000, 10, 1));
    cr_assert_not(starts_a_thread(2000000, 16, 1));
    cr_assert(starts_a_thread(2000000, 10, 2));
    cr_assert(starts_a_thread(2000000, 16, 64));
}

static void *note_thread(void *thread)
{
    *(pthread_t *)thread = pthread_self();
    return NULL;
}

Test(fib_plan, the_caller_does_the_job_of_a_thread_that_cannot_start,
     .disabled = !MEMORY_CAN_BE_CAPPED)
{
    pthread_t ran_on[2] = {0};
    struct rlimit before;
    cr_assert_eq(getrlimit(RLIMIT_AS, &before), 0);
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, before.rlim_max}), 0);
    fib_run_both(note_thread, &ran_on[0], &ran_on[1], true, FIB_THREAD_FROM_LIMBS);
    cr_assert_eq(setrlimit(RLIMIT_AS, &before), 0);
    cr_assert(pthread_equal(ran_on[0], pthread_self()) && pthread_equal(ran_on[1], pthread_self()));
}
