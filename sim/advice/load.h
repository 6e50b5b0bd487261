/* How hard a fleet that failed together presses on its service. */
#ifndef SIM_ADVICE_LOAD_H
#define SIM_ADVICE_LOAD_H

#include "fib/retry/fibretry.h"

/*
 * The most retries that one client is expected to make in any second of an endless outage. Times
 * clients ÷ capacity, that is the policy's load. A deadline is ignored, which errs on the safe
 * side.
 */
double load_peak_rate(const fibretry_policy *policy, double attempt_time);

#endif
