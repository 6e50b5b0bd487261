/* Plays one policy against a batch of recovery times, as a loop over libfibretry would. */
#ifndef SIM_CLIENT_TRIALS_H
#define SIM_CLIENT_TRIALS_H

#include "sim/client/kernels.h"
#include "sim/client/schedule.h"

typedef struct {
    const fibretry_policy *policy;
    const Kernels *kernels;
    uint64_t steady_retry;

    /* Without jitter a trial is looked up. The guide narrows the search by a time's top bits. */
    bool walks;
    Schedule schedule;
    uint32_t *guide;
    bool outruns_table;
    bool has_far_times; /* where sums of doubles no longer keep the nanosecond */
} Player;

bool player_prepare(Player *player, const fibretry_policy *policy, const Recovery *recovery,
                    const Kernels *kernels, Error *error);
void player_free(Player *player);

/* Trial i's jitter is that of a backoff seeded with `first_seed + i`. Threads may share a player.
 */
void player_play(const Player *player, const double *times_ns, size_t count, uint64_t first_seed,
                 Endings *endings);

/* Roughly how many delays a trial takes one by one, on average over this many trials. */
double player_steps(const fibretry_policy *policy, const Recovery *recovery, double trials);

#endif
