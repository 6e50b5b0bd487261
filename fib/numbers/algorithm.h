/* What an algorithm provides. Signs, ranges and memory are checked before it is called. */
#ifndef FIB_NUMBERS_ALGORITHM_H
#define FIB_NUMBERS_ALGORITHM_H

#include "fib.h"

#include <stdbool.h>

/* Plain arithmetic and nothing, in libfib. The benchmark compiles a copy in which they count. */
#ifndef FIB_COUNTED
#define FIB_ADD(a, b) ((a) + (b))
#define FIB_SUB(a, b) ((a) - (b))
#define FIB_MUL(a, b) ((a) * (b))
#define FIB_COUNT_CALL() ((void)0)
#endif

typedef struct {
    const char *name;
    uint32_t max_index;
    /* F(n) for 1 <= n <= 93. */
    uint64_t (*word)(uint32_t n);
    /* F(n) for 1 <= n <= max_index. False, with `result` untouched, if malloc() fails. */
    bool (*big)(mpz_ptr result, uint32_t n);
    /* An upper bound on the bytes that big() holds at any one time. */
    uint64_t (*peak_bytes)(uint32_t n);
} FibAlgorithm;

extern const FibAlgorithm fib_auto_algorithm;
extern const FibAlgorithm fib_recursive_algorithm;
extern const FibAlgorithm fib_iterative_algorithm;
extern const FibAlgorithm fib_memoized_algorithm;
extern const FibAlgorithm fib_matrix_algorithm;
extern const FibAlgorithm fib_doubling_algorithm;

/* An upper bound on the bits of F(n): log2 of the golden ratio is 0.69424. */
static inline uint64_t fib_bits(uint32_t n)
{
    return (uint64_t)n * 6943 / 10000 + 1;
}

/* An upper bound on the bytes of F(n) as a GMP integer, with a spare limb for a carry. */
static inline uint64_t fib_bytes(uint32_t n)
{
    return fib_bits(n) / 8 + 2 * sizeof(mp_limb_t);
}

/* mpz_set_ui() takes a long, which may have 32 bits. */
static inline void fib_word_to_mpz(mpz_ptr result, uint64_t value)
{
    mpz_import(result, 1, 1, sizeof value, 0, 0, &value);
}

/* The highest set bit of n, which must not be 0. */
static inline uint32_t fib_top_bit(uint32_t n)
{
    return UINT32_C(0x80000000) >> __builtin_clz(n);
}

#endif
