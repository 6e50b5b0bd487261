/* What Istio takes over from Envoy, which runs its retries. */
#ifndef SIM_TARGETS_ENVOY_H
#define SIM_TARGETS_ENVOY_H

#include "fib/retry/fibretry.h"

#define ENVOY_BASE_NS (25 * FIBRETRY_MILLISECOND)

/* Doubling from this base with full jitter, up to the default cap of ten times the base. */
void envoy_set_backoff(fibretry_policy *policy, int64_t base_ns);

/* Whether retry_on takes this word. */
bool envoy_has_condition(const char *word);

#endif
