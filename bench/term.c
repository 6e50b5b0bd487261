#include "bench/term.h"

#include <inttypes.h>
#include <stdlib.h>

bool term_residue_matches(mpz_srcptr value, int64_t n)
{
    uint64_t current = 0;
    uint64_t next = 1;
    for (int64_t k = 0; k < n; k++) {
        const uint64_t sum = current + next;
        current = next;
        next = sum < TERM_PRIME ? sum : sum - TERM_PRIME;
    }
    return mpz_fdiv_ui(value, TERM_PRIME) == current;
}

fib_algorithm term_algorithm(const Contender *contender)
{
    return contender->variant == VARIANT_GMP ? FIB_DOUBLING : (fib_algorithm)contender->variant;
}

void *term_prepare(const Contender *contender, int64_t n, Error *error)
{
    if (fib_memory_needed(term_algorithm(contender), n, 0, contender->threads) >
        fib_memory_available()) {
        error_set(error, ERROR_SYSTEM,
                  "there is too little memory to time %s at n = %" PRId64
                  "; free some, or use --quick",
                  contender->name, n);
        return NULL;
    }
    Term *term = g_new(Term, 1);
    *term = (Term){.variant = contender->variant, .threads = contender->threads, .n = n};
    mpz_init(term->expected);
    mpz_fib_ui(term->expected, (unsigned long)n);
    /* GMP is timed too, so its answer needs a check that does not use it. */
    if (term_residue_matches(term->expected, n))
        return term;
    error_set(error, ERROR_SYSTEM, "GMP's F(%" PRId64 ") is wrong; reinstall the library", n);
    term_release(term);
    return NULL;
}

void term_release(void *context)
{
    Term *term = context;
    mpz_clear(term->expected);
    free(term->digits);
    g_free(term);
}

bool term_compute_big(mpz_ptr value, int variant, int64_t n, unsigned threads)
{
    if (variant != VARIANT_GMP)
        return fib_mpz(value, (fib_algorithm)variant, n, threads) == FIB_OK;
    mpz_fib_ui(value, (unsigned long)n);
    return true;
}

/* Each call gets a new integer, so none inherits the last one's memory or its answer. */
bool term_run_big(void *context, uint64_t calls)
{
    const Term *term = context;
    bool right = true;
    for (uint64_t i = 0; i < calls && right; i++) {
        mpz_t value;
        mpz_init(value);
        right = term_compute_big(value, term->variant, term->n, term->threads) &&
                mpz_cmp(value, term->expected) == 0;
        mpz_clear(value);
    }
    return right;
}
