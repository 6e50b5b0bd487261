/* Which form of an algorithm a call takes, and the memory that this needs. */
#ifndef FIB_NUMBERS_PLAN_H
#define FIB_NUMBERS_PLAN_H

#include "algorithm.h"

enum {
    FIB_NO_TEXT = 0, /* as a base */
    /* The least n at which each form of doubling is the quicker one. */
    FIB_DECIMAL_FROM = 20000,
    FIB_BINARY_FROM = 200000,
    FIB_BINARY_FROM_ON_8_LANES = 85000,
    FIB_INDEX_A_THREAD = 1000000, /* the transform uses at most n / this many threads */
};

typedef struct {
    const FibAlgorithm *method;
    uint32_t n;
    int base;
    unsigned radix;   /* in which fib_doubling_places() works; 0 for GMP's multiplication */
    unsigned threads; /* above 1 only with a radix */
} FibPlan;

/* The quickest plan, whatever its memory. The arguments are in range. */
FibPlan fib_plan(const FibAlgorithm *method, uint32_t n, int base, unsigned threads);

/* Whether the places give the text directly, with no GMP integer between. */
bool fib_plan_writes_text(const FibPlan *plan);

/* An upper bound on the bytes that the plan takes. */
uint64_t fib_plan_bytes(const FibPlan *plan);

/* Whether the plan fits in memory. To fit, it gives up threads, and then its radix. */
bool fib_plan_fit(FibPlan *plan);

/* Whether fib_memory_available() covers `bytes`. Small requests cost little or nothing to check. */
bool fib_memory_fits(uint64_t bytes);

/*
 * The lowest memory limit of the control groups that `membership` (as /proc/self/cgroup) lists and
 * of their ancestors, under the mount point `root`. UINT64_MAX if there is none.
 */
uint64_t fib_cgroup_limit(const char *membership, const char *root);

#endif
