/* A policy as a whole fleet follows it, with its delays and limits from libfibretry. */
#ifndef SIM_FLEET_RETRIER_H
#define SIM_FLEET_RETRIER_H

#include "fib/retry/jitter.h"
#include "sim/fleet/agenda.h"
#include "sim/model/random.h"
#include "sim/model/walk.h"

enum { KNOWN_DELAYS = 64 };

typedef struct {
    const fibretry_policy *policy;
    uint64_t steady_retry;
    bool can_give_up;
    Random random;
    int64_t nominal_ns[KNOWN_DELAYS]; /* by retry, up to the steady one */
} Retrier;

static inline Retrier retrier_of(const fibretry_policy *policy, uint64_t seed, uint64_t run)
{
    const uint64_t steady = fibretry_steady_retry(policy);
    /* Retry 1 has no previous delay, so it never stands for later ones. */
    Retrier retrier = {.policy = policy,
                       .steady_retry = steady > 2 ? steady : 2,
                       .can_give_up = policy_can_give_up(policy),
                       .random = random_stream(seed, STREAM_JITTER, run)};
    for (uint64_t retry = 1; retry < KNOWN_DELAYS && retry <= retrier.steady_retry; retry++)
        retrier.nominal_ns[retry] = fibretry_nominal_delay(policy, retry);
    return retrier;
}

/* Sets when a client that fails now is next due. False if it gives up. `now_ns` is below 2^63. */
static inline bool retrier_back_off(Retrier *retrier, Client *client, uint64_t now_ns)
{
    if (client->retry == 0)
        client->failed_ns = (int64_t)now_ns;
    client->retry += client->retry < UINT32_MAX;
    const uint64_t same_as =
        client->retry < retrier->steady_retry ? client->retry : retrier->steady_retry;
    const int64_t nominal_ns = same_as < KNOWN_DELAYS
                                   ? retrier->nominal_ns[same_as]
                                   : fibretry_nominal_delay(retrier->policy, same_as);
    const int64_t delay_ns = fibretry_jittered(retrier->policy, same_as, nominal_ns,
                                               client->previous_ns, random_bits(&retrier->random));
    client->previous_ns = delay_ns;
    client->due_ns = now_ns + (uint64_t)delay_ns;
    const uint64_t elapsed_ns = now_ns - (uint64_t)client->failed_ns;
    return !retrier->can_give_up ||
           fibretry_decide(retrier->policy, client->retry,
                           elapsed_ns < INT64_MAX ? (int64_t)elapsed_ns : INT64_MAX,
                           delay_ns) == FIBRETRY_RETRY;
}

#endif
