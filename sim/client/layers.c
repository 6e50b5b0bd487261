/*
 * An inner layer's whole call is one attempt of the layer outside it: its longest for the time, and
 * its shortest for the count. Three layers of three retries 1 s apart, with 2 s attempts, make 4,
 * 16 and 64 calls in 11, 47 and 191 s.
 */
#include "sim/client/layers.h"

#include "common/units.h"
#include "sim/model/walk.h"

#include <math.h>

/* Under a deadline, the quickest way to give up is a long delay that no longer fits. */
static double shortest_call(const fibretry_policy *policy, double attempt_time)
{
    enum { MOST_VISITED = 100000 };
    if (!policy_is_random(policy) || isinf(attempt_time))
        return walk_call_time(walk_most_retries(policy, attempt_time),
                              walk_latest_retry(policy, attempt_time), attempt_time);
    if (!policy_can_give_up(policy))
        return HUGE_VAL;
    const double deadline_ns =
        policy->deadline_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)policy->deadline_ns;
    Walk quick = walk_start(policy, DELAYS_SHORTEST, attempt_time);
    Walk slow = walk_start(policy, DELAYS_LONGEST, attempt_time);
    double shortest = HUGE_VAL;
    for (bool goes_on = true; goes_on;) {
        const double before_ns = slow.at_ns;
        walk_leap(&slow, 1);
        const double too_late_ns =
            deadline_ns - (slow.at_ns - before_ns); /* for the longest gap to fit */
        const double retries = (double)quick.retry;
        const double at_ns = quick.at_ns;
        const bool is_far = quick.retry == MOST_VISITED;
        goes_on = !is_far && walk_next(&quick) == FIBRETRY_RETRY;
        double end_ns = slow.at_ns > deadline_ns ? fmax(at_ns, too_late_ns) : HUGE_VAL;
        if (is_far)
            end_ns = fmin(fmax(at_ns, too_late_ns),
                          at_ns + ((double)policy->retries - retries) * quick.gap_ns);
        else if (!goes_on)
            end_ns = at_ns;
        if (isfinite(end_ns))
            shortest =
                fmin(shortest, walk_call_time(retries, end_ns / NS_PER_SECOND, attempt_time));
    }
    return shortest;
}

static Layer layer_around(const Layer *inner, const fibretry_policy *policy)
{
    /* An attempt that never ends is never retried. */
    const double retries = isinf(inner->shortest) ? 0 : walk_most_retries(policy, inner->shortest);
    double latest = walk_latest_retry(policy, inner->longest);
    if (retries > walk_most_retries(policy, inner->longest)) /* quicker attempts fit another in */
        latest = (double)policy->deadline_ns / NS_PER_SECOND;
    return (Layer){inner->longest, retries + 1, (retries + 1) * inner->calls,
                   walk_call_time(retries, latest, inner->longest),
                   shortest_call(policy, inner->shortest)};
}

void layers_work_out(Layer *layers, const Policy *policies, size_t count, double attempt_time)
{
    Layer inner = {.calls = 1, .longest = attempt_time, .shortest = attempt_time};
    for (size_t i = count; i-- > 0;)
        inner = layers[i] = layer_around(&inner, &policies[i].rule);
}
