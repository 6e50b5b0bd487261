/* What the library's running parts share. Private to the library; include it first. */
#ifndef FIBRETRY_SHARED_H
#define FIBRETRY_SHARED_H

/* This lets a copy of the library build with a bare `cc -std=c11`. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): POSIX asks for it */
#endif

#include "clock.h"
#include "fibretry.h"

#include <sched.h>

/* Held for a few instructions. Builtins, because _Atomic would shut C++ out of the header. */
static inline void fibretry_lock(bool *is_locked)
{
    while (__atomic_test_and_set(is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

static inline void fibretry_unlock(bool *is_locked)
{
    __atomic_clear(is_locked, __ATOMIC_RELEASE);
}

/* Each acts on the request's own budget or breaker. Where it has none, everything is allowed. */
bool fibretry_budget_pay(fibretry_request *request, int64_t now_ns);
void fibretry_budget_record(const fibretry_request *request);
bool fibretry_breaker_admit(fibretry_request *request, int64_t now_ns);
void fibretry_breaker_record(const fibretry_request *request, int64_t now_ns);

/* Whether the policy is valid, and has the budget and the breaker that its keys ask for. */
bool fibretry_can_run(const fibretry_policy *policy);

/* The wait before the request's pending retry, if it begins at `from_ns`, and whether it may. */
fibretry_decision fibretry_plan(const fibretry_request *request, int64_t from_ns,
                                int64_t retry_after_ns, uint64_t random_bits, int64_t *delay_ns);

#endif
