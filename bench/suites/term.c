#include "bench/suites/term.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

bool term_residue_matches(mpz_srcptr value, int64_t n)
{
    const uint64_t prime = 4294967291;
    uint64_t current = 0;
    uint64_t next = 1;
    for (int64_t k = 0; k < n; k++) {
        const uint64_t sum = current + next;
        current = next;
        next = sum < prime ? sum : sum - prime;
    }
    return mpz_fdiv_ui(value, prime) == current;
}

void *term_prepare(const Contender *contender, int64_t n, Error *error)
{
    const fib_algorithm algorithm =
        contender->variant == VARIANT_GMP ? FIB_DOUBLING : (fib_algorithm)contender->variant;
    const bool fits =
        fib_memory_needed(algorithm, n, 0, contender->threads) <= fib_memory_available();
    Term *term = fits ? malloc(sizeof *term) : NULL;
    if (!term) {
        error_set(error, ERROR_SYSTEM,
                  "there is too little memory to time %s at n = %" PRId64
                  "; free some, or use --quick",
                  contender->name, n);
        return NULL;
    }
    *term = (Term){.variant = contender->variant, .threads = contender->threads, .n = n};
    mpz_init(term->expected);
    mpz_fib_ui(term->expected, (unsigned long)n);
    /* GMP is a contender too, so it cannot be its own judge. */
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
    free(term);
}

static const Timing *find_fastest(const Suite *suite, const Timings *timings, int64_t n)
{
    const Timing *fastest = NULL;
    for (size_t i = 0; i < GMP; i++) {
        const Timing *row = curve_find(suite_curve(suite, i, timings), n);
        if (row && (!fastest || row->ns.median < fastest->ns.median))
            fastest = row;
    }
    return fastest;
}

const Timing *term_describe_fastest(const Suite *suite, const Timings *timings, int64_t n,
                                    Text *verdict)
{
    const Timing *fastest = find_fastest(suite, timings, n);
    text_format(verdict, "the fastest of the five algorithms at F(%s) is %s, in %s",
                show_number((double)n).text, fastest->algorithm, show_ns(fastest->ns.median).text);
    for (size_t i = 0; i < GMP; i++) {
        const Timing *row = curve_find(suite_curve(suite, i, timings), n);
        if (row && row != fastest && row->ns.low <= fastest->ns.high)
            text_format(verdict, " (%s is within noise of it)", row->algorithm);
    }
    return fastest;
}

void term_describe_crossover(const Suite *suite, const Timings *timings, Text *verdict)
{
    Crossover crossover;
    if (crossover_find(suite_curve(suite, DOUBLING, timings),
                       suite_curve(suite, ITERATIVE, timings), &crossover))
        text_format(verdict, " Fast doubling overtakes the loop near n = %s.",
                    show_number(round(crossover.n)).text);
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
