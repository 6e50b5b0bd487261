/*
 * Fast doubling. Each bit of n takes (F(k), F(k - 1)) to 2k or 2k + 1 with two squarings:
 *
 *     F(2k - 1) = F(k)^2 + F(k - 1)^2
 *     F(2k + 1) = 4 F(k)^2 - F(k - 1)^2 + 2 (-1)^k
 *     F(2k)     = F(2k + 1) - F(2k - 1)
 */
#include "algorithm.h"

/* In one word a product costs the same as a square, so the sign term is not worth having. */
static uint64_t word(uint32_t n)
{
    uint64_t current = 1;
    uint64_t previous = 0;
    for (uint32_t bit = fib_top_bit(n) >> 1; bit != 0; bit >>= 1) {
        const uint64_t below = current * current + previous * previous;
        const uint64_t even = current * (current + 2 * previous);
        current = n & bit ? even + below : even;
        previous = n & bit ? even : below;
    }
    return current;
}

typedef struct {
    mpz_t current, previous; /* F(k) and F(k - 1) */
    mpz_t square;
    bool k_is_odd;
} Pair;

static void add_sign_term(mpz_ptr value, bool k_is_odd)
{
    if (k_is_odd)
        mpz_sub_ui(value, value, 2);
    else
        mpz_add_ui(value, value, 2);
}

static void double_index(Pair *pair, bool plus_one)
{
    mpz_mul(pair->square, pair->previous, pair->previous);
    mpz_mul(pair->previous, pair->current, pair->current);
    mpz_mul_2exp(pair->current, pair->previous, 2);
    mpz_sub(pair->current, pair->current, pair->square);
    add_sign_term(pair->current, pair->k_is_odd);
    mpz_add(pair->previous, pair->previous, pair->square);
    mpz_sub(plus_one ? pair->previous : pair->current, pair->current, pair->previous);
    pair->k_is_odd = plus_one;
}

/*
 * The last step wants one term, which takes one product:
 *
 *     F(2k)     = F(k) (F(k) + 2 F(k - 1))
 *     F(2k + 1) = (2 F(k) + F(k - 1)) (2 F(k) - F(k - 1)) + 2 (-1)^k
 */
static void last_term(mpz_ptr result, Pair *pair, bool plus_one)
{
    if (plus_one) {
        mpz_mul_2exp(pair->current, pair->current, 1);
        mpz_add(pair->square, pair->current, pair->previous);
        mpz_sub(pair->current, pair->current, pair->previous);
        mpz_mul(result, pair->square, pair->current);
        add_sign_term(result, pair->k_is_odd);
    } else {
        mpz_mul_2exp(pair->previous, pair->previous, 1);
        mpz_add(pair->previous, pair->previous, pair->current);
        mpz_mul(result, pair->previous, pair->current);
    }
}

static bool big(mpz_ptr result, uint32_t n)
{
    const mp_bitcnt_t room = 8 * fib_bytes(n / 2 + 2);
    Pair pair = {.k_is_odd = false}; /* k = 0 */
    mpz_init2(pair.current, room);
    mpz_init2(pair.previous, room);
    mpz_init2(pair.square, room);
    mpz_set_ui(pair.previous, 1);
    for (uint32_t bit = fib_top_bit(n); bit > 1; bit >>= 1)
        double_index(&pair, n & bit);
    last_term(result, &pair, n & 1);
    mpz_clears(pair.current, pair.previous, pair.square, NULL);
    return true;
}

/* Most of it is the scratch space of GMP's FFT product. */
static uint64_t peak_bytes(uint32_t n)
{
    return 8 * fib_bytes(n);
}

const FibAlgorithm fib_doubling_algorithm = {"doubling", FIB_MAX_INDEX, word, big, peak_bytes};
