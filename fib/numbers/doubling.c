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
        const uint64_t below = FIB_ADD(FIB_MUL(current, current), FIB_MUL(previous, previous));
        const uint64_t even = FIB_MUL(current, FIB_ADD(current, previous << 1));
        current = n & bit ? FIB_ADD(even, below) : even;
        previous = n & bit ? even : below;
    }
    return current;
}

typedef struct {
    mpz_t current, previous; /* F(k) and F(k - 1) */
    mpz_t squares[2];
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
    mpz_mul(pair->squares[0], pair->current, pair->current);
    mpz_mul(pair->squares[1], pair->previous, pair->previous);
    mpz_mul_2exp(pair->current, pair->squares[0], 2);
    mpz_sub(pair->current, pair->current, pair->squares[1]);
    add_sign_term(pair->current, pair->k_is_odd);
    mpz_add(pair->previous, pair->squares[0], pair->squares[1]);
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
    /* Frees the squares, so that the result reuses their memory and needs no fresh pages. */
    mpz_realloc2(pair->squares[1], 1);
    if (!plus_one)
        mpz_realloc2(pair->squares[0], 1);
    if (plus_one) {
        mpz_mul_2exp(pair->current, pair->current, 1);
        mpz_add(pair->squares[0], pair->current, pair->previous);
        mpz_sub(pair->current, pair->current, pair->previous);
        mpz_mul(result, pair->squares[0], pair->current);
        add_sign_term(result, pair->k_is_odd);
    } else {
        mpz_mul_2exp(pair->previous, pair->previous, 1);
        mpz_add(pair->previous, pair->previous, pair->current);
        mpz_mul(result, pair->previous, pair->current);
    }
}

/* Sets k to as many leading bits of n / 2 as one word can take. Returns the next bit of n. */
static uint32_t start_in_one_word(Pair *pair, uint32_t n)
{
    uint32_t k = n / 2;
    uint32_t bit = 1;
    for (; k > FIB_MAX_INDEX_U64; k /= 2)
        bit *= 2;
    fib_word_to_mpz(pair->current, k == 0 ? 0 : word(k));
    fib_word_to_mpz(pair->previous, k < 2 ? 1 - k : word(k - 1));
    pair->k_is_odd = k & 1;
    return bit;
}

static bool big(mpz_ptr result, uint32_t n)
{
    const mp_bitcnt_t room = 8 * fib_bytes(n / 2 + 2);
    Pair pair;
    mpz_init2(pair.current, room);
    mpz_init2(pair.previous, room);
    mpz_init2(pair.squares[0], room);
    mpz_init2(pair.squares[1], room);
    for (uint32_t bit = start_in_one_word(&pair, n); bit > 1; bit >>= 1)
        double_index(&pair, n & bit);
    last_term(result, &pair, n & 1);
    mpz_clears(pair.current, pair.previous, pair.squares[0], pair.squares[1], NULL);
    return true;
}

/* Most of it is the scratch space of GMP's FFT products. */
static uint64_t peak_bytes(uint32_t n)
{
    return 8 * fib_bytes(n);
}

const FibAlgorithm fib_doubling_algorithm = {"doubling", FIB_MAX_INDEX, word, big, peak_bytes};
