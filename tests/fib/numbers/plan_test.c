/* The forms of doubling against GMP, on both sides of each point where the choice changes. */

#include "fib/numbers/plan.h"
#include "fib/numbers/product.h"
#include "fib/numbers/team.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <fenv.h>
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
    for (unsigned way = 0; way < 4; way++) {
        const unsigned threads = 1 + way % 2;
        const fib_algorithm algorithm = way < 2 ? FIB_AUTO : FIB_DOUBLING;
        char *text = NULL;
        if (digits == NULL) {
            cr_assert_eq(fib_mpz(value, algorithm, n, threads), FIB_OK);
            cr_assert_eq(mpz_cmp(value, expected), 0, "F(%ld), %u threads", n, threads);
        } else {
            cr_assert_eq(fib_text(&text, algorithm, n, base, threads), FIB_OK);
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
    expect_around(2 * FIB_INDEX_A_THREAD, FIB_NO_TEXT);
    expect_around(2 * FIB_INDEX_A_THREAD + 2, FIB_NO_TEXT);
    expect_around(2 * FIB_INDEX_A_THREAD, 16);
}

Test(fib_plan, terms_match_gmp_where_the_transform_starts)
{
    for (int64_t past = 0; past <= 2; past += 2) {
        expect_around(FIB_DECIMAL_FROM + past, 10);
        expect_around(FIB_BINARY_FROM + past, FIB_NO_TEXT);
        expect_around(FIB_BINARY_FROM_ON_8_LANES + past, FIB_NO_TEXT);
    }
    expect_around(FIB_BINARY_FROM, 7);
}

/* The last product's factors are F(n / 2) and F(n / 2 + 2). Its length changes in this sweep. */
Test(fib_plan, terms_match_gmp_where_the_last_product_lengthens)
{
    for (int64_t places = 2048; places <= 3072; places += 1024) {
        for (int64_t offset = -4; offset <= 8; offset += 4) {
            expect_around((int64_t)((double)(2 * places * 13) / 0.20898764) + offset, 10);
            expect_around((int64_t)((double)(2 * places * 44) / 0.69424191) + offset, FIB_NO_TEXT);
        }
    }
}

Test(fib_plan, another_rounding_mode_leaves_the_work_to_gmp)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        cr_assert_eq(fesetround(modes[i]), 0);
        cr_assert_eq(fib_product_lanes(), 0);
        expect_around(FIB_BINARY_FROM, 10);
    }
}

static atomic_int stacks_sized;

/* libfib sizes the stack of each thread that it starts. This counts, and passes the call on. */
int pthread_attr_setstacksize(pthread_attr_t *attr, size_t stacksize)
{
    int (*original)(pthread_attr_t *, size_t) = NULL;
    *(void **)&original = dlsym(RTLD_NEXT, "pthread_attr_setstacksize");
    stacks_sized += stacksize == FIB_THREAD_STACK_BYTES;
    return original(attr, stacksize);
}

static bool starts_a_thread(fib_algorithm algorithm, int64_t n, int base, unsigned threads)
{
    stacks_sized = 0;
    char *text = NULL;
    cr_assert_eq(fib_text(&text, algorithm, n, base, threads), FIB_OK);
    free(text);
    return stacks_sized > 0;
}

Test(fib_plan, only_large_work_starts_a_thread_and_only_if_allowed)
{
    static const fib_algorithm algorithms[] = {FIB_AUTO, FIB_DOUBLING};
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        for (int base = 10; base <= 16; base += 6) {
            const int64_t n = 2 * FIB_INDEX_A_THREAD;
            cr_assert_not(starts_a_thread(algorithms[i], n - 1, base, 64));
            cr_assert_not(starts_a_thread(algorithms[i], n, base, 1));
            cr_assert_eq(starts_a_thread(algorithms[i], n, base, base == 10 ? 2 : 64),
                         fib_product_lanes() > 0);
        }
    }
}

Test(fib_plan, any_number_of_threads_gives_the_same_digits)
{
    enum { N = 17 * FIB_INDEX_A_THREAD + 1 };
    mpz_t expected;
    mpz_init(expected);
    mpz_fib_ui(expected, N);
    for (int base = 10; base <= 16; base += 6) {
        g_autofree char *digits = mpz_get_str(NULL, base, expected);
        for (unsigned threads = 3; threads <= 17; threads += 7) {
            g_autofree char *text = NULL;
            cr_assert_eq(fib_text(&text, FIB_AUTO, N, base, threads), FIB_OK);
            cr_assert_eq(strcmp(text, digits), 0, "base %d, %u threads", base, threads);
        }
    }
    mpz_clear(expected);
}

static void wait_for_all(void *barrier, size_t first, size_t end)
{
    for (; first < end; first++)
        pthread_barrier_wait(barrier);
}

/* No item can end until all five have begun. */
Test(fib_plan, every_thread_of_a_team_takes_work, .timeout = 60)
{
    pthread_barrier_t barrier;
    cr_assert_eq(pthread_barrier_init(&barrier, NULL, 5), 0);
    FibTeam *team = fib_team_start(5);
    for (int loop = 0; loop < 3; loop++) {
        fib_team_run(team, wait_for_all, &barrier, 5);
        g_usleep(20000); /* so that the threads have to be woken */
    }
    fib_team_stop(team);
    cr_assert_eq(pthread_barrier_destroy(&barrier), 0);
}

static void note_thread(void *threads, size_t first, size_t end)
{
    for (; first < end; first++)
        ((pthread_t *)threads)[first] = pthread_self();
}

Test(fib_plan, the_caller_does_the_job_of_a_thread_that_cannot_start,
     .disabled = !MEMORY_CAN_BE_CAPPED)
{
    pthread_t ran_on[2] = {0};
    struct rlimit before;
    cr_assert_eq(getrlimit(RLIMIT_AS, &before), 0);
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, before.rlim_max}), 0);
    FibTeam *team = fib_team_start(2);
    fib_team_run(team, note_thread, ran_on, 2);
    fib_team_stop(team);
    cr_assert_eq(setrlimit(RLIMIT_AS, &before), 0);
    cr_assert(pthread_equal(ran_on[0], pthread_self()) && pthread_equal(ran_on[1], pthread_self()));
}
