/*
 * libfib: Fibonacci numbers by five algorithms, in 64 bits and in GMP integers.
 *
 * F(0) = 0, F(1) = 1, F(n) = F(n - 1) + F(n - 2), and F(-n) = (-1)^(n + 1) F(n).
 *
 * The library keeps no state, so any thread may call any function. A function that fails leaves
 * its result untouched. Link with -lgmp -pthread.
 */
#ifndef FIB_NUMBERS_FIB_H
#define FIB_NUMBERS_FIB_H

#include <gmp.h>
#include <stdint.h>

#if defined(__GNUC__)
#define FIB_API __attribute__((visibility("default")))
#else
#define FIB_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The largest |n| that any algorithm accepts. F(2e9) has 417,975,281 decimal digits. */
#define FIB_MAX_INDEX 2000000000

/* The largest n whose F(n) fits uint64_t, and the largest |n| whose F(n) fits int64_t. */
#define FIB_MAX_INDEX_U64 93
#define FIB_MAX_INDEX_I64 92

/* As a thread count: up to one thread for each processor. */
#define FIB_ALL_THREADS 0U

/* Values are consecutive from 0. Later releases may append to them. */
typedef enum fib_algorithm {
    FIB_AUTO,      /* the fastest way for the given n */
    FIB_RECURSIVE, /* the definition as written: 2 F(n) - 1 calls */
    FIB_ITERATIVE, /* n additions */
    FIB_MEMOIZED,  /* the recursion with a table, which starts empty on every call */
    FIB_MATRIX,    /* a power of [1 1; 1 0], by repeated squaring */
    FIB_DOUBLING   /* F(2k) and F(2k + 1) from F(k) and F(k - 1) */
} fib_algorithm;

typedef enum fib_status {
    FIB_OK,
    FIB_INVALID,   /* a null result, an unknown algorithm or an unsupported base */
    FIB_OVERFLOW,  /* F(n) does not fit the result's type */
    FIB_TOO_LARGE, /* |n| is above fib_max_index() */
    FIB_NO_MEMORY  /* the work would not fit in fib_memory_available() */
} fib_status;

/* F(n) in 64-bit arithmetic. Errors: FIB_INVALID, FIB_OVERFLOW, FIB_TOO_LARGE. */
FIB_API fib_status fib_u64(uint64_t *result, fib_algorithm algorithm, uint64_t n);
FIB_API fib_status fib_i64(int64_t *result, fib_algorithm algorithm, int64_t n);

/*
 * F(n) in GMP integers, into an initialised `result`. `threads` is the most threads that the call
 * may use, the caller's included; it never changes the answer. FIB_AUTO and FIB_DOUBLING use
 * several for a large n, but none that cannot start or does not fit in memory.
 *
 * GMP aborts when an allocation fails, so the memory needed is checked before any work starts.
 * The check cannot see what other threads or processes allocate afterwards.
 *
 * Errors: FIB_INVALID, FIB_TOO_LARGE, FIB_NO_MEMORY.
 */
FIB_API fib_status fib_mpz(mpz_ptr result, fib_algorithm algorithm, int64_t n, unsigned threads);

/*
 * F(n) as a string in `base` (2 to 36): a minus sign if negative, then lower-case digits with no
 * prefix. Release `*text` with free(). Threads, memory and errors are as for fib_mpz().
 */
FIB_API fib_status fib_text(char **text, fib_algorithm algorithm, int64_t n, int base,
                            unsigned threads);

/* The algorithm's name, such as "doubling". NULL past the last one, which ends a loop over all. */
FIB_API const char *fib_algorithm_name(fib_algorithm algorithm);

/* The largest |n| that the algorithm accepts: a few minutes' work at most. -1 if it is unknown. */
FIB_API int64_t fib_max_index(fib_algorithm algorithm);

/*
 * An upper bound, in bytes, on the memory that fib_text() takes with these arguments, or that
 * fib_mpz() takes if `base` is 0. UINT64_MAX if the call would refuse them whatever the memory.
 * It counts the address space of its threads; a call is refused only if one thread won't fit.
 */
FIB_API uint64_t fib_memory_needed(fib_algorithm algorithm, int64_t n, int base, unsigned threads);

/*
 * The bytes that this process can still allocate: the least that physical memory, its control
 * group, RLIMIT_AS and RLIMIT_DATA allow. UINT64_MAX if none of them is known.
 */
FIB_API uint64_t fib_memory_available(void);

/* A short description of a status, in static storage. Never NULL. */
FIB_API const char *fib_status_text(fib_status status);

#ifdef __cplusplus
}
#endif

#endif
