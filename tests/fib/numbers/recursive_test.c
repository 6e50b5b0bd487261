/* Counts the calls that the compiled recursion really makes. */
#include "fib/numbers/recursive.h"

#include <criterion/criterion.h>

enum { N = 30, F_N = 832040 };

static uint64_t calls;

static uint64_t count_word(const FibRecursion *recursion, uint32_t n)
{
    calls++;
    return fib_recurse_word(recursion, n);
}

static void count_big(const FibRecursion *recursion, mpz_t *stack, uint32_t n)
{
    calls++;
    fib_recurse_big(recursion, stack, n);
}

static const FibRecursion counted = {.word = count_word, .big = count_big};

Test(fib_recursive, word_form_makes_every_call)
{
    cr_assert_eq(count_word(&counted, N), F_N);
    cr_assert_eq(calls, 2 * F_N - 1);
}

Test(fib_recursive, integer_form_makes_every_call)
{
    mpz_t stack[N];
    for (int i = 0; i < N; i++)
        mpz_init(stack[i]);
    count_big(&counted, stack, N);
    cr_assert_eq(mpz_cmp_ui(stack[0], F_N), 0);
    cr_assert_eq(calls, 2 * F_N - 1);
    for (int i = 0; i < N; i++)
        mpz_clear(stack[i]);
}
