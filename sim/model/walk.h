/* How a policy moves through time when attempts take none. */
#ifndef SIM_MODEL_WALK_H
#define SIM_MODEL_WALK_H

#include "common/policy.h"

bool policy_can_give_up(const fibretry_policy *policy);

/* False for jitter=none, and for jitter that has no room, such as 0%. */
bool policy_is_random(const fibretry_policy *policy);

/* Whether its delays end up as zero. */
bool policy_stalls(const fibretry_policy *policy);

/* Refuses a policy that would repeat a zero delay without end. */
bool walk_check(const Policy *policy, Error *error);

/* Roughly how many retries it makes in this many seconds, or before it gives up. */
double walk_retries_within(const fibretry_policy *policy, double seconds);

/* The latest that its last retry can come, in seconds; infinite if it never gives up. */
double walk_latest_retry(const fibretry_policy *policy);

#endif
