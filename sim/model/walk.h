/*
 * The one walk through a policy's retry times. Everything that asks when a retry comes, asks here;
 * only the vector kernels add up delays on their own, and a test holds them to the same times.
 *
 * Time 0 is the first failure. With `fibonacci:retries=4`, walk_next() stops at 1, 2, 4 and 7 s,
 * and then says FIBRETRY_OUT_OF_RETRIES. Where retries are too many to visit, walk_leap() takes a
 * run of them at once.
 *
 * A failed attempt may take time, and the next delay starts when it ends. With 2 s attempts, the
 * same retries start at 1, 4, 8 and 13 s. With `max-time=15s` too, the last is not made: the call
 * began 2 s before time 0, so that wait would reach the limit.
 */
#ifndef SIM_MODEL_WALK_H
#define SIM_MODEL_WALK_H

#include "sim/model/policy.h"

/* Which delay to take from each retry's window of jitter. */
typedef enum { DELAYS_NOMINAL, DELAYS_SHORTEST, DELAYS_MEAN, DELAYS_LONGEST } Delays;

typedef struct {
    const fibretry_policy *policy;
    Delays delays;
    int64_t attempt_ns;
    int64_t deadline_ns;       /* the latest start that the time limits allow; may be negative */
    fibretry_backoff *backoff; /* if set, walk_next() draws its delays from this instead */

    uint64_t retry;     /* the latest one; 0 at the start */
    double delay_ns;    /* that led to it */
    double gap_ns;      /* since the one before: that delay, and any attempt */
    double at_ns;       /* its start */
    int64_t elapsed_ns; /* the same as the library keeps it: exact, until it saturates */
} Walk;

/*
 * An `attempt_time` of 0 means that none was given, so a policy's timeout applies. This one means
 * that attempts fail at once, whatever the timeout. It differs from 0 only in its sign.
 */
#define FAILS_AT_ONCE (-0.0)

/*
 * The seconds that a failed attempt takes: the policy's timeout, unless `attempt_time` is given and
 * shorter. Every function here that takes an `attempt_time` applies this rule to it.
 */
double policy_attempt_time(const fibretry_policy *policy, double attempt_time);

Walk walk_start(const fibretry_policy *policy, Delays delays, double attempt_time);

/* A walk through the delays that the library draws for this seed. It keeps and uses `backoff`. */
Walk walk_start_drawing(const fibretry_policy *policy, fibretry_backoff *backoff, uint64_t seed,
                        double attempt_time);

/* Its `deadline_ns`, or infinity if it has none. */
double walk_deadline_ns(const Walk *walk);

/* Goes on to the next retry, unless the policy's limits refuse it. */
fibretry_decision walk_next(Walk *walk);

/* Goes on by `count` retries of this delay, whatever the limits. */
static inline void walk_advance(Walk *walk, uint64_t count, double delay_ns)
{
    const double attempt_ns = (double)walk->attempt_ns;
    walk->delay_ns = delay_ns;
    walk->gap_ns = delay_ns + (walk->retry + count > 1 ? attempt_ns : 0);
    walk->at_ns += (double)count * delay_ns + (double)(count - (walk->retry == 0)) * attempt_ns;
    walk->retry += count;
    walk->elapsed_ns = walk->at_ns < (double)INT64_MAX ? (int64_t)walk->at_ns : INT64_MAX;
}

/* The same, with the delay of the middle one of those retries. */
void walk_leap(Walk *walk, uint64_t count);

/* The delay before the retry with this number. */
double walk_delay_ns(const Walk *walk, uint64_t retry);

/* How many more retries the limits allow if the next delay repeats; infinite if none stops it. */
double walk_retries_left(const Walk *walk);

/* Roughly how many retries it makes in this many seconds, or before it gives up. */
double walk_retries_within(const fibretry_policy *policy, double attempt_time, double seconds);

typedef long double Ns; /* holds any int64_t exactly, and sums past it, and infinity */

typedef struct {
    double count;
    Ns last_start; /* after the first failure */
} Retries;

/*
 * Up to `most` retries that start by `latest`, with the shortest or the longest delays. Past
 * MOST_VISITED they go in runs, as if each had the middle one's delay, which is exact for linear
 * growth and within a millionth for any other.
 */
enum { MOST_VISITED = 1 << 15 };
Retries walk_until(const fibretry_policy *policy, Delays delays, Ns attempt, double most,
                   Ns latest);

/* The latest that its last retry can come, in seconds; infinite if it never gives up. */
double walk_latest_retry(const fibretry_policy *policy, double attempt_time);

/* The most retries that it can make, with every delay at its shortest; infinite if unbounded. */
double walk_most_retries(const fibretry_policy *policy, double attempt_time);

/* Those that it makes with every delay at its longest. */
double walk_fewest_retries(const fibretry_policy *policy, double attempt_time);

/* Refuses a policy that would retry without end while time stands still. */
bool walk_check(const Policy *policy, double attempt_time, Error *error);

/* Whether it has a `deadline` or a `max-time`. */
bool policy_has_time_limit(const fibretry_policy *policy);

bool policy_can_give_up(const fibretry_policy *policy);

/* Its `retries`, or infinity. */
double policy_retry_limit(const fibretry_policy *policy);

/* False for jitter=none, and for jitter that has no room, such as 0%. */
bool policy_is_random(const fibretry_policy *policy);

/* Whether its delays end up as zero. */
bool policy_stalls(const fibretry_policy *policy);

#endif
