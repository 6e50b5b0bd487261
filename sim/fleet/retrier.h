/* A policy as a whole fleet follows it, with its delays and limits from libfibretry. */
#ifndef SIM_FLEET_RETRIER_H
#define SIM_FLEET_RETRIER_H

#include "sim/events/agenda.h"
#include "sim/model/random.h"
#include "sim/model/walk.h"

/* A client's whole state travels with its event. */
typedef union {
    Event event;
    struct {
        uint64_t due_ns;
        int64_t failed_ns;   /* when its first call did */
        int64_t previous_ns; /* its last delay */
        uint32_t retry;      /* 0 until it has failed; those that a budget skipped count */
        union {
            uint32_t version_read; /* in the contention model */
            struct {
                uint32_t retries_made : 30;
                uint32_t is_first : 1;        /* it failed at time 0, and is no later arrival */
                uint32_t first_timed_out : 1; /* so its first call began a timeout before failing */
            };
        };
    };
} Client;

_Static_assert(sizeof(Client) == sizeof(Event), "a client must fit in an event");

enum { KNOWN_WINDOWS = 64 };

typedef struct {
    const fibretry_policy *policy;
    uint64_t steady_retry;
    bool can_give_up;
    Random random;
    fibretry_window windows[KNOWN_WINDOWS]; /* by retry, up to the steady one */
} Retrier;

static inline Retrier retrier_of(const fibretry_policy *policy, uint64_t seed, uint64_t run)
{
    const uint64_t steady = fibretry_steady_retry(policy);
    /* Retry 1 has no previous delay, so it never stands for later ones. */
    Retrier retrier = {.policy = policy,
                       .steady_retry = steady > 2 ? steady : 2,
                       .can_give_up = policy_can_give_up(policy),
                       .random = random_stream(seed, STREAM_JITTER, run)};
    for (uint64_t retry = 1; retry < KNOWN_WINDOWS && retry <= retrier.steady_retry; retry++)
        retrier.windows[retry] = fibretry_delay_window(policy, retry);
    return retrier;
}

/* fibretry_actual_delay(), inline where the window is known. */
static inline int64_t retrier_delay(const Retrier *retrier, uint64_t retry, int64_t previous_ns,
                                    uint64_t bits)
{
    if (retry >= KNOWN_WINDOWS || retrier->policy->jitter == FIBRETRY_JITTER_DECORRELATED)
        return fibretry_actual_delay(retrier->policy, retry, previous_ns, bits);
    const fibretry_window window = retrier->windows[retry];
    const double width = (double)(window.high_ns - window.low_ns);
    const double offset = fibretry_unit(bits) * (width + 1);
    return offset < width ? window.low_ns + (int64_t)offset : window.high_ns;
}

/*
 * Sets when a client that fails now is next due. False if it gives up. `now_ns` is below 2^63, and
 * `first_call_ns` is how long its first call took to fail, which counts towards max-time.
 */
static inline bool retrier_back_off(Retrier *retrier, Client *client, uint64_t now_ns,
                                    uint64_t first_call_ns)
{
    if (client->retry == 0)
        client->failed_ns = (int64_t)now_ns;
    client->retry += client->retry < UINT32_MAX;
    const uint64_t same_as =
        client->retry < retrier->steady_retry ? client->retry : retrier->steady_retry;
    const int64_t delay_ns =
        retrier_delay(retrier, same_as, client->previous_ns, random_bits(&retrier->random));
    client->previous_ns = delay_ns;
    client->due_ns = now_ns + (uint64_t)delay_ns;
    const uint64_t elapsed_ns = now_ns - (uint64_t)client->failed_ns;
    if (!retrier->can_give_up)
        return true;
    const int64_t spent_ns = (int64_t)MIN(elapsed_ns + first_call_ns, INT64_MAX);
    return fibretry_decide(retrier->policy, client->retry, (int64_t)MIN(elapsed_ns, INT64_MAX),
                           delay_ns) == FIBRETRY_RETRY &&
           fibretry_may_wait(retrier->policy, spent_ns, delay_ns);
}

#endif
