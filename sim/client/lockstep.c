/*
 * Jittered trials advance in lockstep: one vector step takes the next retry for the whole batch.
 * A trial that is over keeps its lane and is stepped to no effect. Closing up the unfinished ones
 * costs about as much as eight steps, so it waits until that many have been wasted.
 */
#include "sim/client/kernels.h"

#include "sim/model/walk.h"

typedef struct {
    ActiveTrials active;
    uint16_t trial[BATCH]; /* which trial each slot is */
    size_t count;
    const double *times_ns;
    double deadline_ns;
    TrialResults *results;
} Batch;

/* The kernel's delay is the whole gap between two starts, so it includes the attempt before it. */
static DelayRule rule_at(const Walk *walk, uint64_t retry)
{
    const fibretry_policy *policy = walk->policy;
    const double each_ns = (double)walk->attempt_ns;
    const double attempt_ns = retry > 1 ? each_ns : 0;
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED) {
        /* It draws up to 3 × the previous delay, which is the previous gap less its attempt. */
        const double base = (double)policy->base_ns;
        return (DelayRule){base + attempt_ns, 1 - base - (retry > 2 ? 3 * each_ns : 0), 3,
                           (double)policy->cap_ns + attempt_ns};
    }
    const fibretry_window window = fibretry_delay_window(policy, retry);
    return (DelayRule){(double)window.low_ns + attempt_ns,
                       (double)(window.high_ns - window.low_ns) + 1, 0,
                       (double)window.high_ns + attempt_ns};
}

static void pad(Batch *batch)
{
    ActiveTrials *active = &batch->active;
    for (size_t i = batch->count; i % LANES != 0; i++)
        active->left_ns[i] = active->retries[i] = active->delay_ns[i] = 0;
}

static inline void record(const Batch *batch, size_t slot, size_t trial)
{
    const double lag_ns = -batch->active.left_ns[slot];
    const double retries = batch->active.retries[slot];
    const double in_time = batch->times_ns[trial] + lag_ns <= batch->deadline_ns ? retries : 0;
    batch->results->retries[trial] = lag_ns >= 0 ? in_time : 0;
    batch->results->delay_ns[trial] = batch->active.delay_ns[slot];
    batch->results->lag_ns[trial] = lag_ns;
}

static void drop_finished(Batch *batch)
{
    ActiveTrials *active = &batch->active;
    size_t kept = 0;
    /* Every trial is copied, since a branch would be mispredicted half the time. */
    for (size_t i = 0; i < batch->count; i++) {
        record(batch, i, batch->trial[i]);
        const double left_ns = active->left_ns[i];
        active->left_ns[kept] = left_ns;
        active->retries[kept] = active->retries[i];
        active->delay_ns[kept] = active->delay_ns[i];
        active->random[0][kept] = active->random[0][i];
        active->random[1][kept] = active->random[1][i];
        batch->trial[kept] = batch->trial[i];
        kept += left_ns > 0;
    }
    batch->count = kept;
    pad(batch);
}

static void start(Batch *batch, const fibretry_policy *policy)
{
#pragma omp simd
    for (size_t i = 0; i < batch->count; i++) {
        /* An outage that outlasts the deadline is lost whatever the jitter. */
        const double time_ns = batch->times_ns[i];
        batch->active.left_ns[i] = time_ns <= batch->deadline_ns ? time_ns : 0;
        batch->active.retries[i] = 0;
        batch->active.delay_ns[i] = (double)policy->base_ns;
        batch->trial[i] = (uint16_t)i;
    }
    pad(batch);
}

void lockstep_run(const fibretry_policy *policy, uint64_t steady_retry, double attempt_time,
                  const double *times_ns, size_t count, uint64_t first_seed, TrialResults *results)
{
    enum { STEPS_WORTH_COMPACTING = 8 };
    const Walk walk = walk_start(policy, DELAYS_NOMINAL, attempt_time);
    Batch batch;
    batch.count = count;
    batch.times_ns = times_ns;
    batch.deadline_ns = walk_deadline_ns(&walk);
    batch.results = results;
    start(&batch, policy);
    KERNELS.seed(&batch.active, first_seed, count);

    const bool stalls = walk.attempt_ns == 0 && policy_stalls(policy);
    DelayRule rule = {0};
    size_t idle = 0; /* steps spent on finished trials since they were last dropped */
    for (uint64_t taken = 0; taken < policy->retries; taken++) {
        if (taken < steady_retry || taken < 3) /* see rule_at() for the 3 */
            rule = rule_at(&walk, taken + 1);
        else if (stalls)
            break;
        const size_t waiting = KERNELS.step(&batch.active, batch.count, rule);
        if (waiting == 0)
            break;
        idle += batch.count - waiting;
        if (idle > STEPS_WORTH_COMPACTING * batch.count) {
            drop_finished(&batch);
            idle = 0;
        }
    }
    if (batch.count < count) {
        for (size_t i = 0; i < batch.count; i++)
            record(&batch, i, batch.trial[i]);
    } else { /* none has moved */
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            record(&batch, i, i);
    }
}
