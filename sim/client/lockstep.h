/* Trials whose delays must be drawn one by one, as with jitter. */
#ifndef SIM_CLIENT_LOCKSTEP_H
#define SIM_CLIENT_LOCKSTEP_H

#include "sim/client/trials.h"

/* trials_run() for such a policy, but for the blips. */
void lockstep_run(const TrialRunner *runner, const Draws *draws, uint64_t first_seed,
                  TrialResults *results);

#endif
