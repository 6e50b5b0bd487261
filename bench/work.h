/* What each algorithm does to find F(n), counted as it runs. No count depends on the clock. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include "common/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t contender;                    /* as in term.h */
    int64_t n;                           /* in 64 bits up to 93, and in GMP integers above */
    uint64_t calls;                      /* 1 without recursion, like the depth */
    uint64_t additions, multiplications; /* subtractions are additions; shifts are neither */
    uint64_t stack_depth;                /* in calls */
    uint64_t peak_bytes;                 /* the most heap, plus the deepest stack outside GMP */
} Work;

/* Starts zeroed. Free `rows`. */
typedef struct {
    Work *rows;
    size_t count;
} Works;

/* For n >= 2. Checks the answer. It borrows GMP's allocator, so no other thread may use GMP. */
bool work_count(size_t contender, int64_t n, Work *work, Error *error);

/* Each algorithm in turn, at the sizes of suites word and big that take no more than a second. */
bool work_count_all(bool quick, Works *works, Error *error);

/* For counted.h. A call gives its caller's depth, which its return restores. */
uint64_t work_on_call(void);
void work_on_return(const uint64_t *caller_depth);
void work_on_addition(void);
void work_on_multiplication(void);
void work_on_allocation(size_t bytes);

#endif
