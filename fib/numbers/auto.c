/* The fastest way for each n. `make bench` shows the crossovers. */
#include "algorithm.h"

enum { DOUBLING_FROM = 8 };

static uint64_t word(uint32_t n)
{
    return n < DOUBLING_FROM ? fib_iterative_algorithm.word(n) : fib_doubling_algorithm.word(n);
}

static bool big(mpz_ptr result, uint32_t n)
{
    if (n > FIB_MAX_INDEX_U64)
        return fib_doubling_algorithm.big(result, n);
    fib_word_to_mpz(result, word(n));
    return true;
}

static uint64_t peak_bytes(uint32_t n)
{
    return fib_doubling_algorithm.peak_bytes(n);
}

const FibAlgorithm fib_auto_algorithm = {"auto", FIB_MAX_INDEX, word, big, peak_bytes};
