/* The recursion with a table of known terms. Each call starts with an empty table; 0 is unknown. */
#include "algorithm.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(misc-no-recursion): at most 93 calls deep. */
static uint64_t recall(uint64_t *memo, uint32_t n)
{
    FIB_COUNT_CALL();
    if (n <= 2)
        return 1;
    if (memo[n] == 0)
        memo[n] = FIB_ADD(recall(memo, n - 1), recall(memo, n - 2));
    return memo[n];
}

static uint64_t word(uint32_t n)
{
    uint64_t memo[FIB_MAX_INDEX_U64 + 1];
    memset(memo, 0, (n + 1) * sizeof *memo);
    return recall(memo, n);
}

/*
 * The same descent without the call stack, which n frames would overflow. The pending calls are
 * always n, n - 1, ... k, so k alone stands for all of them.
 */
static void fill(mpz_t *memo, uint32_t n)
{
    uint32_t k = n;
    while (k <= n) {
        if (k <= 2)
            mpz_set_ui(memo[k++], 1);
        else if (mpz_sgn(memo[k - 1]) == 0)
            k -= 1;
        else if (mpz_sgn(memo[k - 2]) == 0)
            k -= 2;
        else {
            mpz_add(memo[k], memo[k - 1], memo[k - 2]);
            k++;
        }
    }
}

static bool big(mpz_ptr result, uint32_t n)
{
    mpz_t *memo = malloc(((size_t)n + 1) * sizeof *memo);
    if (memo == NULL)
        return false;
    for (uint32_t k = 0; k <= n; k++)
        mpz_init(memo[k]);
    fill(memo, n);
    mpz_swap(result, memo[n]);
    for (uint32_t k = 0; k <= n; k++)
        mpz_clear(memo[k]);
    free(memo);
    return true;
}

/* The average term is half as long as the last, and has its slot and malloc's header as well. */
static uint64_t peak_bytes(uint32_t n)
{
    const uint64_t overhead = sizeof(mpz_t) + 48;
    return ((uint64_t)n + 1) * (fib_bytes(n) / 2 + overhead);
}

const FibAlgorithm fib_memoized_algorithm = {"memoized", 200000, word, big, peak_bytes};
