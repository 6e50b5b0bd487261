/*
 * Along one path of retry times, the recovery time is integrated exactly. Before each retry the
 * calls still waiting are those whose outage goes on, S(t), and those whose service is back but who
 * keep meeting blips. Each retry moves some from the first group to the second, and lets a share
 * 1 - P of the second through.
 *
 * With half the failures blips, P = 10% and outages of 10 s, a retry at 1 s lets 45% through. One
 * at 10 s then finds the other 55% with their service up, and lets 49.5% through.
 *
 * Jitter is an average over fixed paths. They form a lattice (Sloan and Joe, 1994), so each retry's
 * window is covered evenly, and the same paths serve every policy: a search sees a smooth function.
 */
#include "sim/client/survival.h"

#include "sim/model/walk.h"

#include <math.h>

/* The first retries are taken one by one. Then a leap from retry k takes k / LEAP_SHARE at once. */
enum { ONE_BY_ONE = 160, LEAP_SHARE = 16, JITTERED_ONE_BY_ONE = 48, JITTERED_LEAP_SHARE = 6 };

static const double FOLLOWED_DOWN_TO = 1e-9; /* as a share of the calls */

typedef struct {
    const Survival *survival;
    uint32_t path, paths;
    Walk walk;
    SurvivalPoint at;
    double back, wait; /* the share whose service is back, and the lag that they have run up */
    double lag, retries_made, gave_up, retries_lost;
} Path;

/* Each retry has its own step through the lattice, so that one path's delays are unrelated. */
static double draw_delay_ns(const Path *path, uint64_t retry)
{
    if (path->paths == 0)
        return walk_delay_ns(&path->walk, retry);
    const uint64_t key = fibretry_mix(retry, 0);
    const uint32_t step = 1 + (uint32_t)key % (path->paths - 1);
    const uint32_t place = (path->path * step + (uint32_t)(key >> 48)) % path->paths;
    const uint64_t bits = (uint64_t)((place + 0.5) / path->paths * 0x1p53) << 11;
    const int64_t previous_ns = (int64_t)fmin(path->walk.delay_ns, LONGEST_NS);
    return (double)fibretry_actual_delay(path->walk.policy, retry, previous_ns, bits);
}

/* How many of `count` retries with this delay the limits allow. */
static uint64_t allowed(const Walk *walk, uint64_t count, double delay_ns)
{
    count = MIN(count, walk->policy->retries - walk->retry);
    if (walk->deadline_ns == FIBRETRY_NEVER)
        return count;
    const double attempt_ns = (double)walk->attempt_ns;
    const double room_ns =
        (double)walk->deadline_ns - walk->at_ns - delay_ns - (walk->retry > 0 ? attempt_ns : 0);
    return room_ns < 0 ? 0 : (uint64_t)fmin((double)count, 1 + room_ns / (delay_ns + attempt_ns));
}

static void add_retry(Path *path, SurvivalPoint to, double gap)
{
    const double rate = path->survival->calls.failure_rate;
    path->retries_made += path->at.share + path->back;
    path->wait += path->back * gap + fmax(path->at.share * gap - (path->at.excess - to.excess), 0);
    path->lag += (1 - rate) * path->wait;
    path->wait *= rate;
    path->back = rate * (path->back + path->at.share - to.share);
    path->at = to;
}

/* Many equal gaps between two times: the lag is half a gap, and a gap for each blip. */
static void add_stretch(Path *path, SurvivalPoint to, double gap)
{
    const double rate = path->survival->calls.failure_rate;
    const double gaps = 0.5 + rate / (1 - rate);
    const double ending = path->at.share - to.share;
    path->lag += ending * gap * gaps + path->wait + path->back * gap / (1 - rate);
    path->retries_made +=
        (path->at.excess - to.excess) / gap + ending * gaps + path->back / (1 - rate);
    path->back = path->wait = 0;
    path->at = to;
}

static void follow(Path *path, double final_ns)
{
    Walk *walk = &path->walk;
    const bool is_endless = !policy_can_give_up(walk->policy);
    const uint64_t singly = (path->paths > 0 ? JITTERED_ONE_BY_ONE : ONE_BY_ONE) +
                            (walk->policy->family == FIBRETRY_LIST ? walk->policy->delay_count : 0);
    const uint64_t leap_share = path->paths > 0 ? JITTERED_LEAP_SHARE : LEAP_SHARE;
    for (size_t piece = 0;
         path->at.share + path->back > FOLLOWED_DOWN_TO && walk->retry <= UINT64_MAX / 4;) {
        const bool is_single = walk->retry < singly;
        const uint64_t wanted = is_single ? 1 : walk->retry / leap_share | 1;
        const double delay_ns = draw_delay_ns(path, walk->retry + (wanted + 1) / 2);
        if (!is_single && is_endless && path->paths == 0 && delay_ns == final_ns)
            break;
        const uint64_t count = allowed(walk, wanted, delay_ns);
        if (count == 0) {
            path->gave_up += path->at.share + path->back;
            path->retries_lost += (path->at.share + path->back) * (double)walk->retry;
            return;
        }
        walk_advance(walk, count, delay_ns);
        const SurvivalPoint to = survival_at(path->survival, walk->at_ns / NS_PER_SECOND, &piece);
        (is_single ? add_retry
                   : add_stretch)(path, to, fmax(walk->gap_ns, is_single ? 0 : 1) / NS_PER_SECOND);
    }
    if (is_endless) {
        path->back *= path->back > FOLLOWED_DOWN_TO;
        add_stretch(path, (SurvivalPoint){0},
                    (final_ns + (double)walk->attempt_ns) / NS_PER_SECOND);
    }
}

Means paths_means(const Survival *survival, const fibretry_policy *policy, uint32_t paths)
{
    const bool is_random = policy_is_random(policy);
    const Walk start =
        walk_start(policy, is_random ? DELAYS_MEAN : DELAYS_NOMINAL, survival->calls.attempt_time);
    const double final_ns = walk_delay_ns(&start, UINT64_MAX);
    Path path = {.survival = survival, .paths = is_random ? paths : 0};
    do {
        path.walk = start;
        path.at = survival->points[0];
        path.back = 1 - path.at.share;
        path.wait = 0;
        follow(&path, final_ns);
    } while (++path.path < path.paths);

    const double through = path.path - path.gave_up;
    Means means = UNKNOWN_MEANS;
    means.gave_up = path.gave_up / path.path;
    means.retries_made = path.retries_made / path.path;
    if (through > 0) {
        means.mean[METRIC_RETRIES] = (path.retries_made - path.retries_lost) / through;
        means.mean[METRIC_LAG] = path.lag / through;
    }
    return means;
}
