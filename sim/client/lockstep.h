/* Trials whose delays must be drawn one by one, as with jitter. */
#ifndef SIM_CLIENT_LOCKSTEP_H
#define SIM_CLIENT_LOCKSTEP_H

#include "sim/client/kernels.h"

/*
 * Leaves out blips. Trial i has the jitter of a backoff seeded with `first_seed + i`.
 * `steady_retry` is fibretry_steady_retry(), which is too slow to ask for each batch.
 */
void lockstep_run(const fibretry_policy *policy, uint64_t steady_retry, double attempt_time,
                  const double *times_ns, size_t count, uint64_t first_seed, TrialResults *results);

#endif
