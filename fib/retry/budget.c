#include "posix.h"

#include "clock.h"
#include "fibretry.h"

#include <float.h>
#include <sched.h>

/* Ten calls at 0.1 token each must buy a retry, whatever the rounding. */
static const double ONE_TOKEN = 1 - 1e-9;

/* Held for a few instructions. Builtins, because _Atomic would shut C++ out of the header. */
static void lock(fibretry_budget *budget)
{
    while (__atomic_test_and_set(&budget->is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void unlock(fibretry_budget *budget)
{
    __atomic_clear(&budget->is_locked, __ATOMIC_RELEASE);
}

static void add_tokens(fibretry_budget *budget, double tokens)
{
    const double sum = budget->tokens + tokens;
    budget->tokens = sum < budget->size ? sum : budget->size;
}

static bool is_amount(double value)
{
    return value >= 0 && value <= DBL_MAX;
}

fibretry_status fibretry_budget_init(fibretry_budget *budget, double size, double per_second,
                                     double per_call)
{
    if (!is_amount(size) || !is_amount(per_second) || !is_amount(per_call))
        return FIBRETRY_INVALID;
    *budget = (fibretry_budget){.tokens = size,
                                .size = size,
                                .per_second = per_second,
                                .per_call = per_call,
                                .refilled_ns = INT64_MIN};
    return FIBRETRY_OK;
}

void fibretry_budget_note_call(fibretry_budget *budget)
{
    lock(budget);
    add_tokens(budget, budget->per_call);
    unlock(budget);
}

bool fibretry_budget_take(fibretry_budget *budget, int64_t now_ns)
{
    lock(budget);
    if (now_ns > budget->refilled_ns) {
        const double seconds = (double)fibretry_between(budget->refilled_ns, now_ns) / 1e9;
        add_tokens(budget, seconds * budget->per_second);
        budget->refilled_ns = now_ns;
    }
    const bool taken = budget->tokens >= ONE_TOKEN;
    budget->tokens -= taken;
    unlock(budget);
    return taken;
}

void fibretry_budget_refund(fibretry_budget *budget)
{
    lock(budget);
    add_tokens(budget, 1);
    unlock(budget);
}
