#ifndef SIM_CLIENT_LOCKSTEP_H
#define SIM_CLIENT_LOCKSTEP_H

#include "sim/client/kernels.h"

typedef struct {
    const fibretry_policy *policy;
    uint64_t steady_retry;
    double attempt_time; /* in seconds */
    const Kernels *kernels;
} Stepping;

/* trials_run() for a policy whose delays must be drawn one by one. */
void lockstep_run(const Stepping *stepping, const double *times_ns, size_t count,
                  uint64_t first_seed, TrialResults *results);

#endif
