/* libfib's default paths against GMP's own, in binary and in decimal. */
#include "bench/term.h"
#include "common/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 100000, MEDIUM = 1000000, LARGE = 10000000, LARGER = 100000000 };
enum { LARGEST = 1000000000 };
enum { GMP_BINARY, GMP_TWICE, GMP_DECIMAL, DECIMAL_1, DECIMAL_2, BINARY_1, BINARY_2, BY_MATRIX };

#define CONTENDER(index, label, thread_count, from, to)                                            \
    [index] = {.name = (label),                                                                    \
               .variant = (index),                                                                 \
               .threads = (thread_count),                                                          \
               .smallest_n = (from),                                                               \
               .largest_n = (to),                                                                  \
               .largest_quick_n = MEDIUM}

static const Contender contenders[] = {
    CONTENDER(GMP_BINARY, "gmp", 1, SMALL, LARGEST),
    CONTENDER(GMP_TWICE, "gmp-twice", 2, LARGE, LARGEST),
    CONTENDER(GMP_DECIMAL, "gmp-decimal", 1, LARGE, LARGER),
    CONTENDER(DECIMAL_1, "decimal", 1, LARGE, LARGEST),
    CONTENDER(DECIMAL_2, "decimal", 2, LARGE, LARGEST),
    CONTENDER(BINARY_1, "binary", 1, SMALL, LARGEST),
    CONTENDER(BINARY_2, "binary", 2, LARGE, LARGEST),
    CONTENDER(BY_MATRIX, "matrix", 1, SMALL, LARGER),
};

static const Ratio ratios[] = {
    {"F(n) in decimal", DECIMAL_1, GMP_DECIMAL},     {"F(n) in decimal", DECIMAL_2, DECIMAL_1},
    {"F(n) in binary", BINARY_1, GMP_BINARY},        {"F(n) in binary", BINARY_2, BINARY_1},
    {"the matrix algorithm", BY_MATRIX, GMP_BINARY},
};

typedef struct {
    Term *term;
    char *digits; /* expected, of a decimal job */
    atomic_bool wrong;
} Work;

static bool is_decimal(int variant)
{
    return variant == GMP_DECIMAL || variant == DECIMAL_1 || variant == DECIMAL_2;
}

/* GMP would take a minute to write F(10^9), so the digits are ours, checked by their remainder. */
static bool prepare_digits(Work *work, Error *error)
{
    const Term *term = work->term;
    if (fib_text(&work->digits, FIB_AUTO, term->n, 10, FIB_ALL_THREADS) != FIB_OK)
        return fail_memory(error);
    uint64_t remainder = 0;
    for (const char *digit = work->digits; *digit != '\0'; digit++)
        remainder = (10 * remainder + (uint64_t)(*digit - '0')) % TERM_PRIME;
    return remainder == mpz_fdiv_ui(term->expected, TERM_PRIME) ||
           fail_system(error, "libfib wrote wrong digits; check this build with 'make test'");
}

static void release(void *context)
{
    Work *work = context;
    if (work->term)
        term_release(work->term);
    free(work->digits);
    g_free(work);
}

static void *prepare(const Contender *contender, int64_t n, Error *error)
{
    Work *work = g_new0(Work, 1);
    /* GMP aborts without memory, and takes less than this. */
    if (4 * fib_memory_needed(FIB_MATRIX, n, 10, 1) > fib_memory_available())
        (void)fail_memory(error);
    else
        work->term = term_prepare(&(Contender){.variant = VARIANT_GMP, .threads = 1}, n, error);
    if (!work->term || (is_decimal(contender->variant) && !prepare_digits(work, error))) {
        release(work);
        return NULL;
    }
    work->term->variant = contender->variant;
    work->term->threads = contender->threads;
    return work;
}

static bool run_gmp(void *context, size_t job, size_t worker, Error *error)
{
    (void)error;
    (void)job;
    (void)worker;
    Work *work = context;
    mpz_t value;
    mpz_init(value);
    mpz_fib_ui(value, (unsigned long)work->term->n);
    char *digits = work->digits ? mpz_get_str(NULL, 10, value) : NULL;
    if (digits ? strcmp(digits, work->digits) != 0 : mpz_cmp(value, work->term->expected) != 0)
        work->wrong = true;
    free(digits);
    mpz_clear(value);
    return true;
}

static bool run_ours(const Work *work)
{
    const Term *term = work->term;
    if (!work->digits) {
        Term binary = *term;
        binary.variant = term->variant == BY_MATRIX ? FIB_MATRIX : FIB_AUTO;
        return term_run_big(&binary, 1);
    }
    char *digits = NULL;
    const bool right = fib_text(&digits, FIB_AUTO, term->n, 10, term->threads) == FIB_OK &&
                       strcmp(digits, work->digits) == 0;
    free(digits);
    return right;
}

static bool run(void *context, uint64_t calls)
{
    Work *work = context;
    for (uint64_t i = 0; i < calls && !work->wrong; i++) {
        if (work->term->variant <= GMP_DECIMAL)
            parallel_run(work->term->threads, work->term->threads, run_gmp, work, NULL);
        else
            work->wrong = !run_ours(work);
    }
    return !work->wrong;
}

#define SPEED_SUITE(...)                                                                           \
    {                                                                                              \
        .contenders = contenders, .contender_count = COUNT_OF(contenders), .control = GMP_BINARY,  \
        .prepare = prepare, .run = run, .release = release, .ratios = ratios,                      \
        .ratio_count = COUNT_OF(ratios), .control_twice = GMP_TWICE, __VA_ARGS__                   \
    }

static const int64_t sizes[] = {SMALL, MEDIUM, LARGE};
static const int64_t huge_sizes[] = {LARGER, LARGEST};

const Suite speed_suite = SPEED_SUITE(.name = "speed", .title = "Against GMP", .by_default = true,
                                      .sizes = sizes, .size_count = COUNT_OF(sizes), .job_s = 1.5);
const Suite huge_suite =
    SPEED_SUITE(.name = "huge", .title = "Against GMP, up to n = 1,000,000,000",
                .sizes = huge_sizes, .size_count = COUNT_OF(huge_sizes), .job_s = 5);
