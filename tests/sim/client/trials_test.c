/* Holds the fast paths to the plain reference: libfibretry's requests, on a fake clock. */
#include "sim/client/trials.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

static void assert_plain_ending(const TrialRunner *runner, const Draws *draws, uint64_t first_seed,
                                const TrialResults *results, size_t trial, const char *spec)
{
    const double time_ns = draws->times_ns[trial];
    const uint64_t seed = first_seed + trial;
    uint64_t random[2] = {fibretry_mix(seed, 0), fibretry_mix(seed, 1)};
    const int64_t given_ns = llround(runner->calls.attempt_time * 1e9);
    const bool times_out = given_ns == 0 && runner->policy->timeout_ns != FIBRETRY_NEVER;
    fibretry_request request;
    fibretry_request_begin(&request, runner->policy, NULL, NULL, 0);
    int64_t now = 0;
    int64_t limit = 0;
    cr_assert_eq(fibretry_request_attempt(&request, now, &limit), FIBRETRY_RETRY);
    const int64_t first_failure = times_out ? limit : MIN(given_ns, limit);
    int64_t start = 0; /* from the first failure */
    int64_t previous = 0;
    double retries = 0;
    for (int64_t blips = (int64_t)draws->blips[trial]; blips >= 0;
         blips -= (double)start >= time_ns) {
        now += times_out ? limit : MIN(given_ns, limit);
        fibretry_request_end(&request, now, FIBRETRY_TRY_AGAIN);
        int64_t delay = 0;
        const uint64_t bits = fibretry_random_next(&random[0], &random[1]);
        if (fibretry_request_retry(&request, now, 0, bits, &delay) != FIBRETRY_RETRY) {
            assert_near(results->retries[trial], 0, 0, spec);
            return;
        }
        now += delay;
        cr_assert_eq(fibretry_request_attempt(&request, now, &limit), FIBRETRY_RETRY);
        previous = start;
        start = now - first_failure;
        retries++;
    }
    assert_near(results->retries[trial], retries, 0, spec);
    assert_near(results->delay_ns[trial], (double)(start - previous), 0, spec);
    assert_near(results->lag_ns[trial] + time_ns, (double)start, 1e-15, spec);
}

static void assert_plays_plainly(const char *spec, const char *recovery_spec, const Calls *calls)
{
    static const size_t counts[] = {1, LANES - 1, LANES, LANES + 1, BATCH - 1, BATCH};
    const fibretry_policy policy = policy_of(spec);
    const Recovery recovery = recovery_of(recovery_spec);
    TrialRunner runner = trials_prepare(&policy, &recovery, calls);
    Random random = random_stream(7, STREAM_RECOVERY, 0);
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        Draws draws = {.count = counts[c]};
        TrialResults results;
        trials_draw(&draws, &recovery, calls, &random);
        trials_run(&runner, &draws, 1000 * c, &results);
        for (size_t i = 0; i < counts[c]; i++)
            assert_plain_ending(&runner, &draws, 1000 * c, &results, i, spec);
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
        "fixed:base=7s,jitter=once",
        "fibonacci:jitter=once,deadline=1m",
        "linear:base=10ms",
        "linear:base=1s,retries=9",
        "exponential:factor=1.01,base=10ms,jitter=30%,cap=2s",
        "exponential:jitter=20%,overshoot=yes,cap=8s,deadline=70s",
        "exponential:jitter=decorrelated,cap=20s",
        "exponential:jitter=decorrelated,retries=4",
        "exponential:retries=0",
        "exponential:retries=0,jitter=full",
        "list:delays=0/0/30/0/5",
        "fixed:base=4s,timeout=2s",
        "fixed:base=0,timeout=2s",
        "fixed:base=4s,timeout=2s,max-time=66s",
        "fixed:base=1s,max-time=1m",
        "fibonacci:timeout=1s,max-time=90s,deadline=88s",
        "fibonacci:timeout=1s,max-time=90s,jitter=full",
        "fixed:base=2s,jitter=decorrelated,cap=20s,timeout=500ms,max-time=2m",
        "fixed:timeout=5s,max-time=1s",
        "fixed:timeout=5s,max-time=1s,jitter=full",
        "list:delays=30/0,retries=50",
        "list:delays=30/0,retries=50,jitter=full",
    };
    static const char *const recoveries[] = {"loguniform:min=1ms,max=10m", "constant:time=1m"};
    static const Calls calls[] = {{0, 0, 0}, {1.5, 0, 0}, {0, 0.3, 0.8}, {0.25, 0.6, 0.5}};
    for (size_t i = 0; i < 2 * COUNT_OF(policies); i++)
        for (size_t c = 0; c < COUNT_OF(calls); c++)
            assert_plays_plainly(policies[i / 2], recoveries[i % 2], &calls[c]);
}

Test(trials, delays_that_outgrow_the_table_are_walked)
{
    const fibretry_policy policy = policy_of("linear:base=1ns");
    const double time_ns = 1e13; /* past the 8.8e12 that the table reaches */
    const Recovery recovery = recovery_constant(time_ns / 1e9);
    TrialRunner runner = trials_prepare(&policy, &recovery, &(Calls){0});
    cr_assert(runner.is_stepped);
    TrialResults results;
    const Draws draws = {.count = 1, .times_ns = {time_ns}};
    trials_run(&runner, &draws, 0, &results);
    assert_plain_ending(&runner, &draws, 0, &results, 0, "linear");
    trials_free(&runner);
}

Test(trials, estimates_its_steps)
{
    const Recovery recovery = recovery_of("exponential:mean=1h");
    const fibretry_policy jittered = policy_of("fixed:base=2ms,jitter=full");
    const fibretry_policy plain = policy_of("fixed:base=1ns");
    assert_near(trials_steps(&jittered, &recovery, &(Calls){0}, 1e6), 3.6e6, 0.1, "steps");
    cr_assert_eq(trials_steps(&plain, &recovery, &(Calls){0}, 1e6), 0);
}
