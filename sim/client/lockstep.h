#ifndef SIM_CLIENT_LOCKSTEP_H
#define SIM_CLIENT_LOCKSTEP_H

#include "sim/client/trials.h"

/* player_play() for a policy whose delays must be drawn one by one. */
void walk_trials(const Player *player, const double *times_ns, size_t count, uint64_t first_seed,
                 Endings *endings);

#endif
