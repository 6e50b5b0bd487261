/* A batch takes each retry together. Finished trials ride along until a sweep pays for itself. */
#include "sim/client/lockstep.h"

#include "sim/model/walk.h"

#include <math.h>

typedef struct {
    Walkers walkers;
    uint16_t trial[BATCH]; /* which trial each walker is */
    size_t count;
    const double *times_ns;
    double deadline_ns;
    Endings *endings;
} Walk;

static Stride stride_at(const fibretry_policy *policy, uint64_t retry)
{
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED) {
        const double base = (double)policy->base_ns;
        return (Stride){base, 1 - base, 3, (double)policy->cap_ns};
    }
    const fibretry_window window = fibretry_delay_window(policy, retry);
    return (Stride){(double)window.low_ns, (double)(window.high_ns - window.low_ns) + 1, 0,
                    (double)window.high_ns};
}

static void pad(Walk *walk)
{
    Walkers *walkers = &walk->walkers;
    for (size_t i = walk->count; i % LANES != 0; i++)
        walkers->left_ns[i] = walkers->retries[i] = walkers->delay_ns[i] = 0;
}

static void record(const Walk *walk, size_t walker)
{
    const size_t trial = walk->trial[walker];
    const double lag_ns = -walk->walkers.left_ns[walker];
    const bool succeeded = lag_ns >= 0 && walk->times_ns[trial] + lag_ns <= walk->deadline_ns;
    walk->endings->retries[trial] = succeeded ? walk->walkers.retries[walker] : 0;
    walk->endings->delay_ns[trial] = walk->walkers.delay_ns[walker];
    walk->endings->lag_ns[trial] = lag_ns;
}

static void drop_finished(Walk *walk)
{
    Walkers *walkers = &walk->walkers;
    size_t kept = 0;
    for (size_t i = 0; i < walk->count;
         i++) { /* no branch: it would be mispredicted half the time */
        record(walk, i);
        const double left_ns = walkers->left_ns[i];
        walkers->left_ns[kept] = left_ns;
        walkers->retries[kept] = walkers->retries[i];
        walkers->delay_ns[kept] = walkers->delay_ns[i];
        walkers->random[0][kept] = walkers->random[0][i];
        walkers->random[1][kept] = walkers->random[1][i];
        walk->trial[kept] = walk->trial[i];
        kept += left_ns > 0;
    }
    walk->count = kept;
    pad(walk);
}

static void start(Walk *walk, const Player *player, uint64_t first_seed)
{
    const fibretry_policy *policy = player->policy;
    walk->deadline_ns =
        policy->deadline_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)policy->deadline_ns;
    for (size_t i = 0; i < walk->count; i++) {
        /* An outage that outlasts the deadline is lost whatever the jitter. */
        walk->walkers.left_ns[i] = walk->times_ns[i] <= walk->deadline_ns ? walk->times_ns[i] : 0;
        walk->walkers.retries[i] = 0;
        walk->walkers.delay_ns[i] = (double)policy->base_ns;
        walk->trial[i] = (uint16_t)i;
    }
    pad(walk);
    player->kernels->seed(&walk->walkers, first_seed, walk->count);
}

void walk_trials(const Player *player, const double *times_ns, size_t count, uint64_t first_seed,
                 Endings *endings)
{
    enum { STEPS_WORTH_A_SWEEP = 8 };
    Walk walk;
    walk.count = count;
    walk.times_ns = times_ns;
    walk.endings = endings;
    start(&walk, player, first_seed);

    const bool stalls = pace_stalls(player->policy);
    Stride stride = {0};
    size_t idle = 0; /* steps spent on finished trials since the last sweep */
    for (uint64_t taken = 0; taken < player->policy->retries; taken++) {
        if (taken < player->steady_retry)
            stride = stride_at(player->policy, taken + 1);
        else if (stalls)
            break;
        const size_t waiting = player->kernels->step(&walk.walkers, walk.count, stride);
        if (waiting == 0)
            break;
        idle += walk.count - waiting;
        if (idle > STEPS_WORTH_A_SWEEP * walk.count) {
            drop_finished(&walk);
            idle = 0;
        }
    }
    for (size_t i = 0; i < walk.count; i++)
        record(&walk, i);
}
