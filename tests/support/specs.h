/* Policies and recoveries for tests: from specs that must be valid, or at random. */
#ifndef TESTS_SUPPORT_SPECS_H
#define TESTS_SUPPORT_SPECS_H

#include "fib/retry/fibretry.h"
#include "sim/client/survival.h"

#define SECOND FIBRETRY_SECOND

/* A list's delays last until 16 more policies have been made. */
fibretry_policy policy_of(const char *spec);
Recovery recovery_of(const char *spec);

/* Any valid delays, count and deadline, with values from one nanosecond to the largest. */
fibretry_policy any_policy(Random *random);

/* The same, with any timeout, max-time, budget and breaker. */
fibretry_policy any_client(Random *random);

/* Within a relative tolerance. `what` names the case in the failure. */
void assert_near(double actual, double expected, double tolerance, const char *what);

Survival table_of(const char *recovery_spec);

#endif
