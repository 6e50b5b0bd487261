/* A policy's means on a survival table, quickly and without sampling noise. */
#ifndef SIM_CLIENT_PATHS_H
#define SIM_CLIENT_PATHS_H

#include "sim/client/survival.h"
#include "sim/model/metric.h"

/* Primes: enough paths of jitter to steer a search, and enough to report. */
enum { SEARCH_PATHS = 19, REPORT_PATHS = 4093 };

/*
 * Retries, lag and giving up; the costs are NaN. `paths` is one of the above, or 0 to put every
 * delay in the middle of its window. The delays must not all be zero, and a table that was cut
 * short must reach the policy's last retry.
 */
Means paths_means(const Survival *survival, const fibretry_policy *policy, uint32_t paths);

#endif
