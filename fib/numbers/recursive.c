/* The definition as written: 2 F(n) - 1 calls, or 1.618 times more with each step of n. */
#include "recursive.h"

#include "algorithm.h"

enum { MAX_INDEX = 50 };

uint64_t fib_recurse_word(const FibRecursion *recursion, uint32_t n)
{
    FIB_COUNT_CALL();
    if (n <= 2)
        return 1;
    return FIB_ADD(recursion->word(recursion, n - 1), recursion->word(recursion, n - 2));
}

void fib_recurse_big(const FibRecursion *recursion, mpz_t *stack, uint32_t n)
{
    FIB_COUNT_CALL();
    if (n <= 2) {
        mpz_set_ui(stack[0], 1);
        return;
    }
    recursion->big(recursion, stack, n - 1);
    recursion->big(recursion, stack + 1, n - 2);
    mpz_add(stack[0], stack[0], stack[1]);
}

static const FibRecursion plain = {.word = fib_recurse_word, .big = fib_recurse_big};

static uint64_t word(uint32_t n)
{
    return plain.word(&plain, n);
}

static bool big(mpz_ptr result, uint32_t n)
{
    mpz_t stack[MAX_INDEX];
    for (uint32_t i = 0; i < n; i++)
        mpz_init(stack[i]);
    plain.big(&plain, stack, n);
    mpz_swap(result, stack[0]);
    for (uint32_t i = 0; i < n; i++)
        mpz_clear(stack[i]);
    return true;
}

static uint64_t peak_bytes(uint32_t n)
{
    return n * fib_bytes(n);
}

const FibAlgorithm fib_recursive_algorithm = {"recursive", MAX_INDEX, word, big, peak_bytes};
