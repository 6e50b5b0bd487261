/* What libfib refuses, and the memory and stack that it takes for the rest. */
#include "fib/numbers/fib.h"
#include "fib/numbers/team.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define EACH_ALGORITHM(a) for (fib_algorithm a = 0; fib_algorithm_name(a) != NULL; (a)++)

Test(fib_limits, words_report_overflow_and_keep_the_result)
{
    EACH_ALGORITHM(algorithm)
    {
        uint64_t natural = 7;
        int64_t integer = 7;
        cr_assert_eq(fib_u64(&natural, algorithm, 94), FIB_OVERFLOW);
        cr_assert_eq(fib_u64(&natural, algorithm, (UINT64_C(1) << 32) + 5), FIB_OVERFLOW);
        cr_assert_eq(fib_i64(&integer, algorithm, 93), FIB_OVERFLOW);
        cr_assert_eq(fib_i64(&integer, algorithm, -93), FIB_OVERFLOW);
        cr_assert_eq(fib_i64(&integer, algorithm, INT64_MIN), FIB_OVERFLOW);
        cr_assert(natural == 7 && integer == 7);
    }
}

Test(fib_limits, an_index_past_the_limit_is_refused)
{
    mpz_t value;
    mpz_init_set_ui(value, 7);
    EACH_ALGORITHM(algorithm)
    {
        const int64_t past = fib_max_index(algorithm) + 1;
        const int64_t indices[] = {past, -past, INT64_MAX, INT64_MIN};
        for (size_t i = 0; i < sizeof indices / sizeof *indices; i++) {
            char *text = NULL;
            cr_assert_eq(fib_mpz(value, algorithm, indices[i], 1), FIB_TOO_LARGE);
            cr_assert_eq(fib_text(&text, algorithm, indices[i], 10, 1), FIB_TOO_LARGE);
            cr_assert_eq(fib_memory_needed(algorithm, indices[i], 10, 1), UINT64_MAX);
            cr_assert(text == NULL && mpz_cmp_ui(value, 7) == 0);
        }
    }
    mpz_clear(value);
    uint64_t word = 0;
    cr_assert_eq(fib_u64(&word, FIB_RECURSIVE, 90), FIB_TOO_LARGE);
}

Test(fib_limits, invalid_arguments_are_errors)
{
    const fib_algorithm unknown = (fib_algorithm)99;
    uint64_t word = 0;
    char *text = NULL;
    cr_assert_eq(fib_u64(&word, unknown, 5), FIB_INVALID);
    cr_assert_eq(fib_u64(NULL, FIB_AUTO, 5), FIB_INVALID);
    cr_assert_eq(fib_i64(NULL, FIB_AUTO, 5), FIB_INVALID);
    cr_assert_eq(fib_mpz(NULL, FIB_AUTO, 5, 1), FIB_INVALID);
    cr_assert_eq(fib_text(NULL, FIB_AUTO, 5, 10, 1), FIB_INVALID);
    cr_assert_eq(fib_text(&text, unknown, 5, 10, 1), FIB_INVALID);
    cr_assert_eq(fib_text(&text, FIB_AUTO, 5, 0, 1), FIB_INVALID);
    cr_assert_eq(fib_text(&text, FIB_AUTO, 5, 37, 1), FIB_INVALID);
    cr_assert_eq(fib_max_index(unknown), -1);
    cr_assert_str_eq(fib_status_text((fib_status)99), "unknown status");
}

static size_t held;
static size_t peak;

static void *tracked_realloc(void *block, size_t old_size, size_t size)
{
    held += size;
    peak = held > peak ? held : peak;
    held -= old_size;
    return realloc(block, size);
}

static void *tracked_malloc(size_t size)
{
    return tracked_realloc(NULL, 0, size);
}

static void tracked_free(void *block, size_t size)
{
    held -= size;
    free(block);
}

static void expect_tight_estimate(fib_algorithm algorithm, int64_t n, int base)
{
    char *text = NULL;
    peak = 0;
    cr_assert_eq(fib_text(&text, algorithm, n, base, 1), FIB_OK);
    const uint64_t used = peak + (base == 10 ? strlen(text) : 0);
    const uint64_t estimate = fib_memory_needed(algorithm, n, base, 1);
    free(text);
    cr_assert_eq(held, 0);
    cr_assert(used <= estimate && estimate <= 2 * used, "%s: used %lu, estimated %lu",
              fib_algorithm_name(algorithm), used, estimate);
}

Test(fib_limits, the_memory_estimate_bounds_what_gmp_allocates)
{
    mp_set_memory_functions(tracked_malloc, tracked_realloc, tracked_free);
    expect_tight_estimate(FIB_ITERATIVE, 30000, 16);
    expect_tight_estimate(FIB_MEMOIZED, 10000, 16);
    expect_tight_estimate(FIB_MATRIX, 5000000, 16);
    expect_tight_estimate(FIB_MATRIX, 5000001, 16);
    expect_tight_estimate(FIB_DOUBLING, 5000000, 16);
    expect_tight_estimate(FIB_MATRIX, 5000001, 10);
}

Test(fib_limits, many_threads_add_little_memory)
{
    cr_assert_lt(fib_memory_needed(FIB_AUTO, 1000000000, 10, 64), 2000000000);
}

static uint64_t peak_resident_bytes(void)
{
    struct rusage usage;
    cr_assert_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return (uint64_t)usage.ru_maxrss * 1024;
}

/* The transform uses malloc(), so the kernel does the counting. Each case needs more than the last.
 */
Test(fib_limits, the_memory_estimate_bounds_the_pages_that_auto_touches,
     .disabled = !MEMORY_CAN_BE_CAPPED)
{
    const uint64_t before = peak_resident_bytes();
    for (unsigned way = 0; way < 4; way++) {
        const int64_t n = 20000001 + 15000000 * way;
        const int base = way % 2 == 0 ? 10 : 16;
        const unsigned threads = 1 + way / 2;
        const fib_algorithm algorithm = way == 3 ? FIB_DOUBLING : FIB_AUTO;
        char *text = NULL;
        cr_assert_eq(fib_text(&text, algorithm, n, base, threads), FIB_OK);
        free(text);
        malloc_trim(0);
        const uint64_t used = peak_resident_bytes() - before;
        const uint64_t estimate =
            fib_memory_needed(algorithm, n, base, threads) - (threads - 1) * FIB_THREAD_BYTES;
        cr_assert(used <= estimate && estimate <= 2 * used, "F(%ld): used %lu, estimated %lu", n,
                  used, estimate);
    }
}

Test(fib_limits, a_resource_limit_is_a_refusal_not_an_abort, .disabled = !MEMORY_CAN_BE_CAPPED)
{
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++) {
        struct rlimit before;
        cr_assert_eq(getrlimit(resources[i], &before), 0);
        const struct rlimit tight = {.rlim_cur = 1 << 20, .rlim_max = before.rlim_max};
        cr_assert_eq(setrlimit(resources[i], &tight), 0);
        const fib_status large = fib_mpz(value, FIB_AUTO, 1000000000, 1);
        const fib_status modest = fib_mpz(value, FIB_MEMOIZED, 10000, 1);
        cr_assert_eq(setrlimit(resources[i], &before), 0);
        cr_assert(large == FIB_NO_MEMORY && modest == FIB_NO_MEMORY);
    }
    cr_assert_eq(fib_mpz(value, FIB_MEMOIZED, 10000, 1), FIB_OK);
    mpz_clear(value);
}

static void *memoize_deeply(void *value)
{
    return fib_mpz(value, FIB_MEMOIZED, 30000, 1) == FIB_OK ? value : NULL;
}

/* A frame for each of 30,000 levels would take several times this stack. */
Test(fib_limits, the_memoized_form_needs_no_deep_stack)
{
    mpz_t value;
    mpz_init(value);
    pthread_attr_t attributes;
    pthread_t thread;
    void *outcome = NULL;
    cr_assert_eq(pthread_attr_init(&attributes), 0);
    cr_assert_eq(pthread_attr_setstacksize(&attributes, (size_t)192 * 1024), 0);
    cr_assert_eq(pthread_create(&thread, &attributes, memoize_deeply, value), 0);
    cr_assert_eq(pthread_join(thread, &outcome), 0);
    cr_assert_not_null(outcome);
    pthread_attr_destroy(&attributes);
    mpz_clear(value);
}
