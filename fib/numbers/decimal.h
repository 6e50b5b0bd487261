/* Natural numbers kept in a power of ten, so that printing them needs no change of radix. */
#ifndef FIB_NUMBERS_DECIMAL_H
#define FIB_NUMBERS_DECIMAL_H

#include <gmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* This arithmetic needs 64-bit limbs and a 128-bit type. Without them, GMP converts the radix. */
#if GMP_NUMB_BITS == 64 && defined(__SIZEOF_INT128__)
#define FIB_HAS_DECIMAL 1
#else
#define FIB_HAS_DECIMAL 0
#endif

/* The base is 10^width. The widest leaves room in 63 bits for the sums of fib_decimal_combine(). */
enum { FIB_WIDEST = 18 };

/*
 * Each limb of `limbs` holds one place, that is `width` decimal digits. Read as a GMP integer,
 * `limbs` is thus the polynomial of the places, evaluated at 2^64.
 */
typedef struct {
    mpz_t limbs;
    unsigned width; /* 1 to FIB_WIDEST; the same in all the numbers of one operation */
} FibDecimal;

/* `value` is one place. */
void fib_decimal_init(FibDecimal *number, unsigned width, unsigned value);
void fib_decimal_clear(FibDecimal *number);

/* The most places that the shorter factor of a product may have. */
uint64_t fib_decimal_most_places(unsigned width);

/*
 * result = x a + y b + constant, which must not be negative. |x| + |y| and |constant| are at most
 * 5. The result may be an operand, here and below.
 */
void fib_decimal_combine(FibDecimal *result, int x, const FibDecimal *a, int y, const FibDecimal *b,
                         int constant);

/* result = a b, within fib_decimal_most_places(). It is quicker when a and b are one object. */
void fib_decimal_multiply(FibDecimal *result, const FibDecimal *a, const FibDecimal *b,
                          bool two_threads);

/* The digits, after a minus sign if `negative`. Release them with free(). NULL if malloc() fails.
 */
char *fib_decimal_text(const FibDecimal *number, bool negative);

#endif
