/*
 * The naive recursion, one call at a time.
 *
 * Left alone, compilers inline it into itself and turn one branch into a loop: gcc -O2 makes a
 * tenth of the calls. So each call goes through a volatile pointer, whose target no compiler may
 * assume. Putting a counter in that pointer counts the calls of the very code that is timed.
 */
#ifndef FIB_NUMBERS_RECURSIVE_H
#define FIB_NUMBERS_RECURSIVE_H

#include <gmp.h>
#include <stdint.h>

typedef struct FibRecursion FibRecursion;

struct FibRecursion {
    uint64_t (*volatile word)(const FibRecursion *recursion, uint32_t n);
    void (*volatile big)(const FibRecursion *recursion, mpz_t *stack, uint32_t n);
};

/* F(n) for n >= 1. */
uint64_t fib_recurse_word(const FibRecursion *recursion, uint32_t n);

/* Leaves F(n) in stack[0], for n >= 1. The stack holds at least n initialised integers. */
void fib_recurse_big(const FibRecursion *recursion, mpz_t *stack, uint32_t n);

#endif
