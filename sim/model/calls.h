/* What real calls add to the textbook model. {0} is that model. */
#ifndef SIM_MODEL_CALLS_H
#define SIM_MODEL_CALLS_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double attempt_time; /* seconds that a failed attempt takes: see policy_attempt_time() */
    double failure_rate; /* the chance that an attempt fails while the service is up; below 1 */

    /*
     * The share of time that the service is up, for calls that come at random moments. 0 for a
     * client that holds a connection, and so sees each outage from its start.
     */
    double availability;
} Calls;

static inline bool calls_are_ideal(const Calls *calls)
{
    return calls->attempt_time == 0 && calls->failure_rate == 0 && calls->availability == 0;
}

/* The share of all calls whose first attempt fails. Needs an availability. */
static inline double calls_failing_share(const Calls *calls)
{
    return 1 - calls->availability + calls->availability * calls->failure_rate;
}

/* The chance that such a failure is an outage. Otherwise it is a blip, with the service up. */
static inline double calls_outage_share(const Calls *calls)
{
    return calls->availability > 0 ? (1 - calls->availability) / calls_failing_share(calls) : 1;
}

/* The longest run of blips that is followed: a longer one has a chance below 2^-60. */
static inline double calls_most_blips(const Calls *calls)
{
    return calls->failure_rate > 0 ? ceil(log(0x1p-60) / log(calls->failure_rate)) : 0;
}

#endif
