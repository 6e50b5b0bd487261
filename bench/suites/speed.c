/* libfib's default paths against GMP's own, in binary and in decimal. */
#include "bench/term.h"
#include "common/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL = 100000, MEDIUM = 1000000, LARGE = 10000000, LARGER = 100000000 };
enum { LARGEST = 1000000000 };

/* Those from GMP_DECIMAL on write digits. */
enum { GMP_BINARY, GMP_TWICE, BINARY_1, BINARY_2, BY_MATRIX, GMP_DECIMAL, DECIMAL_1, DECIMAL_2 };

static const Contender contenders[] = {
    [GMP_BINARY] = {"gmp", VARIANT_GMP, 1, LARGEST, MEDIUM, .smallest_n = SMALL},
    [GMP_TWICE] = {"gmp-twice", VARIANT_GMP, 2, LARGEST, MEDIUM, .smallest_n = LARGE},
    [BINARY_1] = {"binary", FIB_AUTO, 1, LARGEST, MEDIUM, .smallest_n = SMALL},
    [BINARY_2] = {"binary", FIB_AUTO, 2, LARGEST, MEDIUM, .smallest_n = LARGE},
    [BY_MATRIX] = {"matrix", FIB_MATRIX, 1, LARGER, MEDIUM, .smallest_n = SMALL},
    [GMP_DECIMAL] = {"gmp-decimal", VARIANT_GMP, 1, LARGER, MEDIUM, .smallest_n = LARGE},
    [DECIMAL_1] = {"decimal", FIB_AUTO, 1, LARGEST, MEDIUM, .smallest_n = LARGE},
    [DECIMAL_2] = {"decimal", FIB_AUTO, 2, LARGEST, MEDIUM, .smallest_n = LARGE},
};

static const Ratio ratios[] = {
    {"F(n) in decimal", DECIMAL_1, GMP_DECIMAL},     {"F(n) in decimal", DECIMAL_2, DECIMAL_1},
    {"F(n) in binary", BINARY_1, GMP_BINARY},        {"F(n) in binary", BINARY_2, BINARY_1},
    {"the matrix algorithm", BY_MATRIX, GMP_BINARY},
};

/* GMP would take a minute to write F(10^9), so the digits are ours, checked by their remainder. */
static bool prepare_digits(Term *term, Error *error)
{
    if (fib_text(&term->digits, FIB_AUTO, term->n, 10, FIB_ALL_THREADS) != FIB_OK)
        return fail_memory(error);
    uint64_t remainder = 0;
    for (const char *digit = term->digits; *digit != '\0'; digit++)
        remainder = (10 * remainder + (uint64_t)(*digit - '0')) % TERM_PRIME;
    return remainder == mpz_fdiv_ui(term->expected, TERM_PRIME) ||
           fail_system(error, "libfib wrote wrong digits; check this build with 'make test'");
}

static void *prepare(const Contender *contender, int64_t n, Error *error)
{
    /* GMP aborts without memory, and takes less than this. */
    if (4 * fib_memory_needed(FIB_MATRIX, n, 10, 1) > fib_memory_available()) {
        (void)fail_memory(error);
        return NULL;
    }
    Term *term = term_prepare(contender, n, error);
    if (term && contender >= &contenders[GMP_DECIMAL] && !prepare_digits(term, error))
        g_clear_pointer(&term, term_release);
    return term;
}

static bool run_once(void *context, size_t job, size_t worker, Error *error)
{
    (void)job, (void)worker, (void)error;
    const Term *term = context;
    if (!term->digits)
        return term_run_big(context, 1);
    char *digits = NULL;
    if (term->variant == VARIANT_GMP) {
        mpz_t value;
        mpz_init(value);
        mpz_fib_ui(value, (unsigned long)term->n);
        digits = mpz_get_str(NULL, 10, value);
        mpz_clear(value);
    } else {
        fib_text(&digits, FIB_AUTO, term->n, 10, term->threads);
    }
    const bool right = digits && strcmp(digits, term->digits) == 0;
    free(digits);
    return right;
}

/* GMP has no threads, so its two each do the whole job. */
static bool run(void *context, uint64_t calls)
{
    const Term *term = context;
    const size_t copies = term->variant == VARIANT_GMP ? term->threads : 1;
    bool right = true;
    for (uint64_t i = 0; i < calls && right; i++)
        right = parallel_run(copies, copies, run_once, context, &(Error){0});
    return right;
}

#define SPEED_SUITE(...)                                                                           \
    {                                                                                              \
        .contenders = contenders, .contender_count = COUNT_OF(contenders), .control = GMP_BINARY,  \
        .prepare = prepare, .run = run, .release = term_release, .ratios = ratios,                 \
        .ratio_count = COUNT_OF(ratios), .control_twice = GMP_TWICE, __VA_ARGS__                   \
    }

static const int64_t sizes[] = {SMALL, MEDIUM, LARGE};
static const int64_t huge_sizes[] = {LARGER, LARGEST};

const Suite speed_suite = SPEED_SUITE(.name = "speed", .title = "Against GMP", .by_default = true,
                                      .sizes = sizes, .size_count = COUNT_OF(sizes), .job_s = 1.5);
const Suite huge_suite =
    SPEED_SUITE(.name = "huge", .title = "Against GMP, up to n = 1,000,000,000",
                .sizes = huge_sizes, .size_count = COUNT_OF(huge_sizes), .job_s = 5);
