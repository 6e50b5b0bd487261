/* The steps of doubling.c on decimal numbers, whose digits need only be written out. */
#include "algorithm.h"
#include "decimal.h"
#include "doubling.h"
#include "threads.h"

#if FIB_HAS_DECIMAL

typedef struct {
    FibDecimal current, previous; /* F(k) and F(k - 1) */
    FibDecimal spare;
    int sign_term; /* 2 (-1)^k */
    bool two_threads;
} Pair;

/* An upper bound on the places of F(n): log10 of the golden ratio is 0.208988. */
static uint64_t places(uint32_t n, unsigned width)
{
    return (uint64_t)n * 20899 / 100000 / width + 1;
}

/* The largest factor is 2 F(k) + F(k - 1) = F(k + 2), in the last step, where k = n / 2. */
unsigned fib_decimal_width(uint32_t n)
{
    unsigned width = FIB_WIDEST;
    while (places(n / 2 + 2, width) > fib_decimal_most_places(width))
        width--;
    return width;
}

static void *square(void *number)
{
    fib_decimal_multiply(number, number, number, false);
    return NULL;
}

/* With a = F(k)^2 and b = F(k - 1)^2, F(2k) = 3a - 2b + 2 (-1)^k. */
static void double_index(Pair *pair, bool plus_one)
{
    FibDecimal *a = &pair->current;
    FibDecimal *b = &pair->previous;
    FibDecimal *even = &pair->spare;
    fib_run_both(square, a, b, pair->two_threads, mpz_size(a->limbs));
    fib_decimal_combine(even, 3, a, -2, b, pair->sign_term);
    if (plus_one)
        fib_decimal_combine(a, 4, a, -1, b, pair->sign_term);
    else
        fib_decimal_combine(b, 1, a, 1, b, 0);
    mpz_swap(even->limbs, plus_one ? b->limbs : a->limbs);
    pair->sign_term = plus_one ? -2 : 2;
}

/* Leaves F(2k) or F(2k + 1) in `current`. The product's two points take a thread each. */
static void last_term(Pair *pair, bool plus_one)
{
    FibDecimal *a = &pair->current;
    FibDecimal *b = &pair->previous;
    if (plus_one) {
        fib_decimal_combine(a, 2, a, 1, b, 0);
        fib_decimal_combine(b, 1, a, -2, b, 0);
    } else {
        fib_decimal_combine(b, 1, a, 2, b, 0);
    }
    fib_decimal_multiply(a, a, b, pair->two_threads);
    if (plus_one)
        fib_decimal_combine(a, 1, a, 0, b, pair->sign_term);
}

char *fib_doubling_decimal(uint32_t n, bool negative, unsigned width, bool two_threads)
{
    Pair pair = {.sign_term = 2, .two_threads = two_threads}; /* k = 0 */
    fib_decimal_init(&pair.current, width, 0);
    fib_decimal_init(&pair.previous, width, 1);
    fib_decimal_init(&pair.spare, width, 0);
    for (uint32_t bit = fib_top_bit(n); bit > 1; bit >>= 1)
        double_index(&pair, n & bit);
    fib_decimal_clear(&pair.spare);
    last_term(&pair, n & 1);
    fib_decimal_clear(&pair.previous);
    char *text = fib_decimal_text(&pair.current, negative);
    fib_decimal_clear(&pair.current);
    return text;
}

/* The factors at both points and the two products make 4 results; the rest is GMP's scratch. */
uint64_t fib_doubling_decimal_bytes(uint32_t n, bool two_threads)
{
    return (two_threads ? 15 : 10) * (places(n, fib_decimal_width(n)) + 2) * sizeof(mp_limb_t);
}

#endif
