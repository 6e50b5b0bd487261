/* Runs one policy against a batch of recovery times, as a loop over libfibretry would. */
#ifndef SIM_CLIENT_TRIALS_H
#define SIM_CLIENT_TRIALS_H

#include "sim/client/kernels.h"
#include "sim/model/skewness.h"

typedef struct {
    const fibretry_policy *policy;
    Calls calls;
    uint64_t steady_retry;

    bool is_stepped; /* its delays are drawn one by one; otherwise a trial is looked up in these: */
    Schedule schedule;
    bool outruns_table; /* an outage may last past the schedule's table */
    bool has_far_times; /* or past EXACT_NS */
} TrialRunner;

TrialRunner trials_prepare(const fibretry_policy *policy, const Recovery *recovery,
                           const Calls *calls);
void trials_free(TrialRunner *runner);

/* A batch's random outages and blips. Every policy meets the same. */
typedef struct {
    size_t count;
    double times_ns[BATCH]; /* of recovery; 0 if the first failure was a blip */
    double blips[BATCH];    /* attempts that fail after that; read only with a failure rate */
} Draws;

/* Fills `draws->count` trials. `recovery` is as the calls meet it. */
void trials_draw(Draws *draws, const Recovery *recovery, const Calls *calls, Random *random);

/* Trial i has the jitter of a backoff seeded with `first_seed + i`. Threads may share a runner. */
void trials_run(const TrialRunner *runner, const Draws *draws, uint64_t first_seed,
                TrialResults *results);

/* Roughly how many delays a trial takes one by one, on average over this many trials. */
double trials_steps(const fibretry_policy *policy, const Recovery *recovery, const Calls *calls,
                    double trials);

/* Roughly how many seconds of one core those trials take. */
double trials_work(const fibretry_policy *policy, const Recovery *recovery, const Calls *calls,
                   double trials);

/*
 * For each metric, whether Student's interval from its sample covers about 95% of the time. With a
 * baseline, the samples are of this policy less that one.
 */
void coverage_judge(const Quadrature *quadrature, const TrialRunner *runner,
                    const TrialRunner *baseline, const Moments samples[METRIC_COUNT],
                    bool supported[METRIC_COUNT]);

#endif
