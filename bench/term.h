/* What the suites of Fibonacci numbers share: a term to compute, and its known value. */
#ifndef BENCH_TERM_H
#define BENCH_TERM_H

#include "bench/suite.h"
#include "fib/numbers/fib.h"

/* A contender's variant is a fib_algorithm, or this for GMP's own mpz_fib_ui. */
enum { VARIANT_GMP = -1 };

enum { ARTICLE_N = 48 }; /* the term that the article timed */
enum { LAST_BIG_N = 10000000 };

/* The largest prime below 2^32. Remainders by it check answers. */
#define TERM_PRIME UINT64_C(4294967291)

/* The suites list their contenders in this order, so that each keeps its colour. */
enum { RECURSIVE, ITERATIVE, MEMOIZED, MATRIX, DOUBLING, GMP, AUTO };

extern const Contender big_contenders[AUTO + 1]; /* of suites big and reach */

typedef struct {
    int variant;
    unsigned threads;
    int64_t n;
    mpz_t expected;
    char *digits; /* the same in decimal, if that is the job; otherwise NULL */
} Term;

/* The algorithm whose limits apply to this contender. */
fib_algorithm term_algorithm(const Contender *contender);

/* For Suite.prepare and Suite.release; the context is a Term. */
void *term_prepare(const Contender *contender, int64_t n, Error *error);
void term_release(void *context);

/* F(n) as a GMP integer; and for Suite.run, the same with its answer checked. */
bool term_compute_big(mpz_ptr value, int variant, int64_t n, unsigned threads);
bool term_run_big(void *context, uint64_t calls);

/* Whether `value` has the remainder of F(n) modulo TERM_PRIME, found without GMP or libfib. */
bool term_residue_matches(mpz_srcptr value, int64_t n);

#endif
