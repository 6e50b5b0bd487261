/* Holds the fast paths to the plain reference: a loop over libfibretry. */
#include "sim/client/trials.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

static void assert_plain_ending(const fibretry_policy *policy, double time_ns, uint64_t seed,
                                const TrialResults *results, size_t trial, const char *spec)
{
    fibretry_backoff backoff;
    fibretry_backoff_init(&backoff, policy, seed);
    int64_t elapsed = 0;
    int64_t delay = 0;
    double retries = 0;
    while ((double)elapsed < time_ns) {
        if (fibretry_backoff_next(&backoff, elapsed, &delay) != FIBRETRY_RETRY) {
            assert_near(results->retries[trial], 0, 0, spec);
            return;
        }
        elapsed += delay;
        retries++;
    }
    assert_near(results->retries[trial], retries, 0, spec);
    assert_near(results->delay_ns[trial], (double)delay, 0, spec);
    assert_near(results->lag_ns[trial] + time_ns, (double)elapsed, 1e-15, spec);
}

static void assert_plays_plainly(const char *spec, const char *recovery_spec,
                                 const Kernels *kernels)
{
    static const size_t counts[] = {1, LANES - 1, LANES, LANES + 1, BATCH - 1, BATCH};
    const fibretry_policy policy = policy_of(spec);
    const Recovery recovery = recovery_of(recovery_spec);
    TrialRunner runner;
    cr_assert(trials_prepare(&runner, &policy, &recovery, kernels, &(Error){0}));
    Random random = random_stream(7, STREAM_RECOVERY, 0);
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        double times_ns[BATCH];
        TrialResults results;
        recovery_sample_ns(&recovery, &random, times_ns, counts[c]);
        trials_run(&runner, times_ns, counts[c], 1000 * c, &results);
        for (size_t i = 0; i < counts[c]; i++)
            assert_plain_ending(&policy, times_ns[i], 1000 * c + i, &results, i, spec);
    }
    trials_free(&runner);
}

Test(trials, every_trial_ends_as_the_library_would_end_it)
{
    static const char *const policies[] = {
        "fibonacci",
        "fibonacci:cap=20s",
        "fibonacci:cap=none,jitter=full",
        "fixed:base=100ms",
        "fixed:base=1s,jitter=equal",
        "fixed:base=1s,deadline=60s",
        "linear:base=10ms",
        "linear:base=1s,retries=9",
        "exponential:factor=1.01,base=10ms,jitter=30%,cap=2s",
        "exponential:jitter=20%,overshoot=yes,cap=8s,deadline=70s",
        "exponential:jitter=decorrelated,cap=20s",
        "exponential:jitter=decorrelated,retries=4",
        "exponential:retries=0",
        "exponential:retries=0,jitter=full",
        "list:delays=0/0/30/0/5",
        "list:delays=30/0,retries=50",
        "list:delays=30/0,retries=50,jitter=full",
    };
    static const char *const recoveries[] = {"loguniform:min=1ms,max=10m", "constant:time=1m"};
    for (const Kernels *const *kernels = KERNEL_VERSIONS; *kernels; kernels++)
        for (size_t i = 0; (*kernels)->is_supported() && i < 2 * COUNT_OF(policies); i++)
            assert_plays_plainly(policies[i / 2], recoveries[i % 2], *kernels);
}

Test(trials, delays_that_outgrow_the_table_are_walked)
{
    const fibretry_policy policy = policy_of("linear:base=1ns");
    const double time_ns = 1e13; /* past the 8.8e12 that the table reaches */
    const Recovery recovery = recovery_constant(time_ns / 1e9);
    TrialRunner runner;
    cr_assert(trials_prepare(&runner, &policy, &recovery, kernels_best(), &(Error){0}));
    cr_assert(runner.is_stepped);
    TrialResults results;
    trials_run(&runner, &time_ns, 1, 0, &results);
    assert_plain_ending(&policy, time_ns, 0, &results, 0, "linear");
    trials_free(&runner);
}

Test(trials, estimates_its_steps)
{
    const Recovery recovery = recovery_of("exponential:mean=1h");
    const fibretry_policy jittered = policy_of("fixed:base=2ms,jitter=full");
    const fibretry_policy plain = policy_of("fixed:base=1ns");
    assert_near(trials_steps(&jittered, &recovery, 1e6), 3.6e6, 0.1, "steps");
    cr_assert_eq(trials_steps(&plain, &recovery, 1e6), 0);
}
