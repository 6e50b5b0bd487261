/* The steps that requests and notifiers share. Private to the library. */
#ifndef FIBRETRY_SHARED_H
#define FIBRETRY_SHARED_H

#include "fibretry.h"

/* In these four, a NULL budget or breaker allows everything. `*paid` is set only if it pays. */
bool fibretry_budget_pay(fibretry_budget *budget, int64_t now_ns, fibretry_outcome failure,
                         uint8_t *paid);
void fibretry_budget_record(fibretry_budget *budget, fibretry_outcome outcome, uint8_t paid);
bool fibretry_breaker_admit(fibretry_breaker *breaker, int64_t now_ns, uint32_t *epoch);
void fibretry_breaker_record(fibretry_breaker *breaker, int64_t now_ns, fibretry_outcome outcome,
                             uint32_t epoch);

/* Whether the policy is valid, and has the budget and the breaker that its keys ask for. */
bool fibretry_can_run(const fibretry_policy *policy);

typedef struct {
    uint64_t retry, random_bits;
    int64_t spent_ns, elapsed_ns; /* since the first attempt's start, and since its failure */
    int64_t previous_ns, retry_after_ns;
} fibretry_wait;

/* The delay before a retry, with a Retry-After honoured, and whether the limits allow it. */
fibretry_decision fibretry_plan(const fibretry_policy *policy, const fibretry_wait *wait,
                                int64_t *delay_ns);

/* Whether a retry that was planned may still start, now that its wait is over. */
fibretry_decision fibretry_decide_late(const fibretry_policy *policy, int64_t spent_ns,
                                       int64_t elapsed_ns);

#endif
