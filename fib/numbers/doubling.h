/* The forms of fast doubling for large n: on two threads, and in decimal. */
#ifndef FIB_NUMBERS_DOUBLING_H
#define FIB_NUMBERS_DOUBLING_H

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

/* F(n) for n >= 1. */
void fib_doubling(mpz_ptr result, uint32_t n, bool two_threads);

/* The widest places, in digits, that keep every product on the way to F(n) within its bound. */
unsigned fib_decimal_width(uint32_t n);

/* F(n) for n >= 2, as fib_decimal_text() gives it. `width` is at most fib_decimal_width(n). */
char *fib_doubling_decimal(uint32_t n, bool negative, unsigned width, bool two_threads);

/* Upper bounds on the bytes that the two forms allocate at any one time, the text included. */
uint64_t fib_doubling_bytes(uint32_t n, bool two_threads);
uint64_t fib_doubling_decimal_bytes(uint32_t n, bool two_threads);

#endif
