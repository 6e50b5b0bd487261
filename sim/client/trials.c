#include "sim/client/trials.h"

#include "sim/client/lockstep.h"
#include "sim/model/walk.h"

#include <math.h>
#include <stdlib.h>

/* The guide has a cell for each 1/64 of an octave, from 1 ns to past the longest table. */
enum { GUIDE_SHIFT = 52 - 6, GUIDE_ORIGIN = 1023 << 6, GUIDE_CELLS = 88 << 6 };

static const double EXACT_NS = 0x1p52;

static size_t guide_cell(double time_ns)
{
    const int64_t cell =
        (int64_t)((DoubleBits){.value = time_ns}.bits >> GUIDE_SHIFT) - GUIDE_ORIGIN;
    const size_t not_below = cell > 0 ? (size_t)cell : 0;
    return not_below < GUIDE_CELLS ? not_below : GUIDE_CELLS - 1;
}

static bool build_guide(Player *player, Error *error)
{
    const Schedule *schedule = &player->schedule;
    player->guide = malloc((GUIDE_CELLS + 1) * sizeof *player->guide);
    if (!player->guide)
        return fail_memory(error);
    uint32_t retry = 0;
    for (size_t cell = 0; cell <= GUIDE_CELLS; cell++) {
        while (retry < schedule->count && guide_cell(schedule->table[retry].at_ns) < cell)
            retry++;
        player->guide[cell] = retry;
    }
    return true;
}

bool player_prepare(Player *player, const fibretry_policy *policy, const Recovery *recovery,
                    const Kernels *kernels, Error *error)
{
    const double reach_ns = recovery_reach(recovery) * NS_PER_SECOND;
    *player = (Player){.policy = policy,
                       .kernels = kernels,
                       .steady_retry = fibretry_steady_retry(policy),
                       .walks = true,
                       .has_far_times = reach_ns > EXACT_NS};
    if (pace_is_random(policy))
        return true;
    if (!schedule_build(&player->schedule, policy, reach_ns, error))
        return false;
    player->walks = !player->schedule.is_complete;
    player->outruns_table = player->schedule.table[player->schedule.count].at_ns <= reach_ns;
    return player->walks || build_guide(player, error);
}

void player_free(Player *player)
{
    schedule_free(&player->schedule);
    free(player->guide);
    *player = (Player){0};
}

static void look_up(const Player *player, const double *times_ns, size_t count, Endings *endings)
{
    const Schedule *schedule = &player->schedule;
    const ScheduledRetry *table = schedule->table;
    const uint32_t *guide = player->guide;
    for (size_t i = 0; i < count; i++) {
        const double time = times_ns[i];
        const size_t cell = guide_cell(time);
        uint32_t retry = guide[cell];
        if (__builtin_expect(retry != guide[cell + 1], false))
            retry = (uint32_t)schedule_search(table, retry, guide[cell + 1], time);
        const ScheduledRetry found = table[retry];
        endings->retries[i] = retry;
        endings->delay_ns[i] = found.delay_ns;
        endings->lag_ns[i] = found.at_ns - time;
    }
    if (player->outruns_table)
        player->kernels->coast(endings, schedule->steady_ns, count);
    for (size_t i = 0; player->has_far_times && i < count; i++)
        if (times_ns[i] > EXACT_NS)
            endings->lag_ns[i] = schedule_lag_ns(schedule, times_ns[i]);
    for (size_t i = 0; isfinite(schedule->last_ns) && i < count; i++)
        endings->retries[i] *= times_ns[i] <= schedule->last_ns;
}

void player_play(const Player *player, const double *times_ns, size_t count, uint64_t first_seed,
                 Endings *endings)
{
    for (size_t i = count; i % LANES != 0; i++)
        endings->retries[i] = endings->delay_ns[i] = endings->lag_ns[i] = 0;
    if (player->walks)
        walk_trials(player, times_ns, count, first_seed, endings);
    else
        look_up(player, times_ns, count, endings);
}

double player_steps(const fibretry_policy *policy, const Recovery *recovery, double trials)
{
    const bool fits_table =
        fibretry_steady_retry(policy) <= LONGEST_SCHEDULE_TABLE ||
        pace_retries_within(policy, recovery_reach(recovery)) < 0.9 * LONGEST_SCHEDULE_TABLE;
    if (!pace_is_random(policy) && fits_table)
        return 0;

    /* Slices of the tail, each half the last, out to where one run in ten has a trial. */
    double steps = 0;
    for (int halvings = 1; halvings <= log2(10 * trials); halvings++) {
        const double share = ldexp(1, -halvings);
        steps += share * pace_retries_within(policy, recovery_tail_quantile(recovery, 1.4 * share));
    }
    return steps;
}
