/* The exact means of a policy without jitter. */
#ifndef SIM_CLIENT_EXACT_H
#define SIM_CLIENT_EXACT_H

#include "sim/model/calls.h"
#include "sim/model/metric.h"

/*
 * Everything is NaN where there is no exact value: with jitter, and where delays still change after
 * LONGEST_SCHEDULE_TABLE retries. `recovery` is as the calls meet it: see remainder.h.
 */
Means exact_means(const fibretry_policy *policy, const Recovery *recovery, const Calls *calls);

#endif
