/*
 * Powers of Q = [1 1; 1 0], by repeated squaring:
 *
 *     Q^k = [a b] = [F(k + 1)  F(k)    ]
 *           [b c]   [F(k)      F(k - 1)]
 *
 * Every power is symmetric with a = b + c, so its square takes three squarings, not eight products.
 */
#include "algorithm.h"

/* At n = 93 the corner F(94) wraps, harmlessly: the other entries are exact modulo 2^64. */
static uint64_t word(uint32_t n)
{
    uint64_t a = 1;
    uint64_t b = 1;
    uint64_t c = 0;
    for (uint32_t bit = fib_top_bit(n) >> 1; bit != 0; bit >>= 1) {
        const uint64_t b_squared = FIB_MUL(b, b);
        a = FIB_ADD(FIB_MUL(a, a), b_squared);
        c = FIB_ADD(FIB_MUL(c, c), b_squared);
        b = FIB_SUB(a, c);
        if (n & bit) {
            c = b;
            b = a;
            a = FIB_ADD(b, c);
        }
    }
    return b;
}

typedef struct {
    mpz_t a, b, c;
} Matrix;

static void square(Matrix *m)
{
    mpz_mul(m->a, m->a, m->a);
    mpz_mul(m->b, m->b, m->b);
    mpz_mul(m->c, m->c, m->c);
    mpz_add(m->a, m->a, m->b);
    mpz_add(m->c, m->c, m->b);
    mpz_sub(m->b, m->a, m->c);
}

static void multiply_by_q(Matrix *m)
{
    mpz_swap(m->c, m->b);
    mpz_swap(m->b, m->a);
    mpz_add(m->a, m->b, m->c);
}

/* The last squaring is half of all the work, and only one of its entries is wanted. */
static void last_entry(mpz_ptr result, Matrix *m, bool odd)
{
    if (odd) {
        mpz_mul(m->a, m->a, m->a);
        mpz_mul(m->b, m->b, m->b);
        mpz_add(result, m->a, m->b);
    } else {
        mpz_add(m->a, m->a, m->c);
        mpz_mul(result, m->a, m->b);
    }
}

static bool big(mpz_ptr result, uint32_t n)
{
    Matrix m; /* starts as Q^0 */
    mpz_init_set_ui(m.a, 1);
    mpz_init(m.b);
    mpz_init_set_ui(m.c, 1);
    for (uint32_t bit = fib_top_bit(n); bit > 1; bit >>= 1) {
        square(&m);
        if (n & bit)
            multiply_by_q(&m);
    }
    last_entry(result, &m, n & 1);
    mpz_clears(m.a, m.b, m.c, NULL);
    return true;
}

/* Most of it is the scratch space of GMP's FFT product. */
static uint64_t peak_bytes(uint32_t n)
{
    return 8 * fib_bytes(n);
}

const FibAlgorithm fib_matrix_algorithm = {"matrix", FIB_MAX_INDEX, word, big, peak_bytes};
