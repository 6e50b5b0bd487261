/* Two jobs at once, on the calling thread and one more. */
#ifndef FIB_NUMBERS_THREADS_H
#define FIB_NUMBERS_THREADS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    /* A product of shorter operands takes little longer than starting a thread. */
    FIB_THREAD_FROM_LIMBS = 2500,
    FIB_THREAD_STACK_BYTES = 2 << 20,
    /*
     * The address space of a second thread, beyond what its job allocates: its stack, and a 64 MiB
     * malloc arena, which glibc aligns by mapping twice as much. Little of it is ever touched.
     */
    FIB_THREAD_BYTES = 2 * FIB_THREAD_STACK_BYTES + (128 << 20),
};

/* Whether an allowance of `threads`, which may be FIB_ALL_THREADS, covers a second thread. */
bool fib_allows_two_threads(unsigned threads);

/*
 * Runs job(first) and job(second): at once if `two_threads` is set, operands of `limbs` are worth
 * a thread and one can be started; otherwise in turn.
 */
void fib_run_both(void *(*job)(void *), void *first, void *second, bool two_threads, size_t limbs);

#endif
