#include "bench/work.h"

#include "bench/term.h"
#include "fib/numbers/algorithm.h"

#include <inttypes.h>

enum { LAST_RECURSIVE_N = 40 }; /* 200 million calls */

extern const FibAlgorithm counted_recursive, counted_iterative, counted_memoized, counted_matrix,
    counted_doubling;

static const FibAlgorithm *const counted[GMP] = {
    [RECURSIVE] = &counted_recursive, [ITERATIVE] = &counted_iterative,
    [MEMOIZED] = &counted_memoized,   [MATRIX] = &counted_matrix,
    [DOUBLING] = &counted_doubling,
};

typedef struct {
    Work work;
    uint64_t depth, heap, most_heap;
    uintptr_t lowest_frame; /* stacks grow down */
    void *(*allocate)(size_t);
    void *(*reallocate)(void *, size_t, size_t);
    void (*release)(void *, size_t);
} Tally;

/* Neither the algorithms nor GMP's allocator pass a context along. */
static Tally tally;

/* Out of line, its frame lies just below its caller's locals. */
__attribute__((noinline)) static void note_stack(void)
{
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (frame < tally.lowest_frame)
        tally.lowest_frame = frame;
}

uint64_t work_on_call(void)
{
    note_stack();
    tally.work.calls++;
    if (++tally.depth > tally.work.stack_depth)
        tally.work.stack_depth = tally.depth;
    return tally.depth - 1;
}

void work_on_return(const uint64_t *caller_depth)
{
    tally.depth = *caller_depth;
}

void work_on_addition(void)
{
    tally.work.additions++;
    note_stack();
}

void work_on_multiplication(void)
{
    tally.work.multiplications++;
    note_stack();
}

void work_on_allocation(size_t bytes)
{
    tally.heap += bytes;
    if (tally.heap > tally.most_heap)
        tally.most_heap = tally.heap;
}

static void *allocate(size_t bytes)
{
    work_on_allocation(bytes);
    return tally.allocate(bytes);
}

static void *reallocate(void *block, size_t old_bytes, size_t bytes)
{
    tally.heap -= old_bytes;
    work_on_allocation(bytes);
    return tally.reallocate(block, old_bytes, bytes);
}

static void release(void *block, size_t bytes)
{
    tally.heap -= bytes;
    tally.release(block, bytes);
}

static bool run_big(const FibAlgorithm *algorithm, const Term *term)
{
    mp_get_memory_functions(&tally.allocate, &tally.reallocate, &tally.release);
    mp_set_memory_functions(allocate, reallocate, release);
    mpz_t value;
    mpz_init(value);
    const bool right =
        algorithm->big(value, (uint32_t)term->n) && mpz_cmp(value, term->expected) == 0;
    mpz_clear(value);
    mp_set_memory_functions(tally.allocate, tally.reallocate, tally.release);
    return right;
}

static bool run_word(const FibAlgorithm *algorithm, const Term *term)
{
    uint64_t expected = 0;
    mpz_export(&expected, NULL, 1, sizeof expected, 0, 0, term->expected);
    return algorithm->word((uint32_t)term->n) == expected;
}

bool work_count(size_t contender, int64_t n, Work *work, Error *error)
{
    Term *term = term_prepare(&big_suite.contenders[contender], n, error);
    if (!term)
        return false;
    tally = (Tally){.work = {.contender = contender, .n = n}, .lowest_frame = UINTPTR_MAX};
    note_stack();
    const uintptr_t top = tally.lowest_frame;
    const bool right = (n > FIB_MAX_INDEX_U64 ? run_big : run_word)(counted[contender], term);
    term_release(term);
    *work = tally.work;
    if (work->calls == 0)
        work->calls = work->stack_depth = 1;
    work->peak_bytes = tally.most_heap + (top - tally.lowest_frame);
    return right || fail_system(error,
                                "%s gave a wrong answer, or none, when counted at n = %" PRId64
                                "; check this build with 'make test'",
                                counted[contender]->name, n);
}

static bool count_sizes(const Suite *suite, size_t contender, int64_t first, int64_t last,
                        Works *works, Error *error)
{
    for (size_t i = 0; i < suite->size_count && suite->sizes[i] <= last; i++) {
        if (suite->sizes[i] < first)
            continue;
        works->rows = g_renew(Work, works->rows, works->count + 1);
        if (!work_count(contender, suite->sizes[i], &works->rows[works->count++], error))
            return false;
    }
    return true;
}

bool work_count_all(bool quick, Works *works, Error *error)
{
    for (size_t i = 0; i < GMP; i++) {
        const int64_t last_word =
            i == RECURSIVE && !quick ? LAST_RECURSIVE_N : word_suite.contenders[i].largest_quick_n;
        if (!count_sizes(&word_suite, i, 2, last_word, works, error) ||
            !count_sizes(&big_suite, i, FIB_MAX_INDEX_U64 + 1,
                         big_suite.contenders[i].largest_quick_n, works, error))
            return false;
    }
    return true;
}
