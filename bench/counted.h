/*
 * The Makefile puts this before each algorithm's source, and compiles it a second time. That copy
 * has other names and reports each step to work.c, so libfib and the timings pay nothing for it.
 */
#ifndef BENCH_COUNTED_H
#define BENCH_COUNTED_H

#include "bench/work.h"

#include <gmp.h>
#include <stdlib.h>

#define fib_recursive_algorithm counted_recursive
#define fib_iterative_algorithm counted_iterative
#define fib_memoized_algorithm counted_memoized
#define fib_matrix_algorithm counted_matrix
#define fib_doubling_algorithm counted_doubling
#define fib_recurse_word counted_recurse_word
#define fib_recurse_big counted_recurse_big

#define FIB_COUNTED
#define FIB_ADD(a, b) (work_on_addition(), (a) + (b))
#define FIB_SUB(a, b) (work_on_addition(), (a) - (b))
#define FIB_MUL(a, b) (work_on_multiplication(), (a) * (b))
#define FIB_COUNT_CALL()                                                                           \
    __attribute__((cleanup(work_on_return), unused)) const uint64_t caller_depth = work_on_call()

/* In gmp.h these are already macros, for the names with __g. */
#undef mpz_add
#undef mpz_add_ui
#undef mpz_sub
#undef mpz_sub_ui
#undef mpz_mul
#define mpz_add (work_on_addition(), __gmpz_add)
#define mpz_add_ui (work_on_addition(), __gmpz_add_ui)
#define mpz_sub (work_on_addition(), __gmpz_sub)
#define mpz_sub_ui (work_on_addition(), __gmpz_sub_ui)
#define mpz_mul (work_on_multiplication(), __gmpz_mul)

/* The one use is the memo table, which is held to the end: its free() cannot lower the peak. */
#define malloc(bytes) (work_on_allocation(bytes), malloc(bytes))

#endif
