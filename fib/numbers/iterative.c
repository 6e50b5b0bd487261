/* The plain loop: n additions, of numbers that grow to 0.694 n bits. */
#include "algorithm.h"

static uint64_t word(uint32_t n)
{
    uint64_t previous = 0;
    uint64_t current = 1;
    for (uint32_t k = 1; k < n; k++) {
        const uint64_t next = FIB_ADD(previous, current);
        previous = current;
        current = next;
        /* Emits nothing, but hides the value, so that a constant n cannot fold the loop away. */
        __asm__ volatile("" : "+r"(current));
    }
    return current;
}

static bool big(mpz_ptr result, uint32_t n)
{
    mpz_t terms[2]; /* F(k) is in terms[k % 2] */
    mpz_init2(terms[0], 8 * fib_bytes(n));
    mpz_init2(terms[1], 8 * fib_bytes(n));
    mpz_set_ui(terms[1], 1);
    for (uint32_t k = 2; k <= n; k++)
        mpz_add(terms[k % 2], terms[0], terms[1]);
    mpz_swap(result, terms[n % 2]);
    mpz_clear(terms[0]);
    mpz_clear(terms[1]);
    return true;
}

static uint64_t peak_bytes(uint32_t n)
{
    return 2 * (fib_bytes(n) + sizeof(mp_limb_t));
}

const FibAlgorithm fib_iterative_algorithm = {"iterative", 5000000, word, big, peak_bytes};
