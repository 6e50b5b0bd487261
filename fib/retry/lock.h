/* A lock that is held for a few instructions. Private to the library; include it first. */
#ifndef FIBRETRY_LOCK_H
#define FIBRETRY_LOCK_H

#include "posix.h"

#include <sched.h>
#include <stdbool.h>

/* Builtins, because _Atomic would shut C++ out of the header. */
static inline void fibretry_lock(bool *is_locked)
{
    while (__atomic_test_and_set(is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

static inline void fibretry_unlock(bool *is_locked)
{
    __atomic_clear(is_locked, __ATOMIC_RELEASE);
}

#endif
