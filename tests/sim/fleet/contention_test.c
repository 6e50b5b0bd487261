#include "common/moments.h"
#include "sim/fleet/model.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>

/* Means and standard errors over 400 runs of the AWS article's own simulator. */
static const struct {
    const char *policy;
    uint64_t clients;
    double calls, calls_error, completion, completion_error;
} REFERENCE[] = {
    {"exponential:base=10ms,cap=2s", 10, 50.75, 0.20, 3.41915, 0.06339},
    {"exponential:base=10ms,cap=2s", 50, 624.72, 1.46, 36.47233, 0.16593},
    {"exponential:base=10ms,cap=2s", 100, 1859.48, 2.89, 63.76478, 0.19842},
    {"exponential:base=5ms,cap=2s,jitter=decorrelated", 10, 37.77, 0.11, 0.43702, 0.00431},
    {"exponential:base=5ms,cap=2s,jitter=decorrelated", 50, 375.05, 0.66, 2.21537, 0.02450},
    {"exponential:base=5ms,cap=2s,jitter=decorrelated", 100, 1000.55, 1.41, 4.60287, 0.03389},
    {"exponential:base=10ms,cap=2s,jitter=equal", 10, 42.49, 0.13, 0.73357, 0.00932},
    {"exponential:base=10ms,cap=2s,jitter=equal", 50, 347.42, 0.29, 4.22203, 0.02978},
    {"exponential:base=10ms,cap=2s,jitter=equal", 100, 812.97, 0.41, 6.60390, 0.03005},
    {"exponential:base=10ms,cap=2s,jitter=full", 10, 39.03, 0.10, 0.46172, 0.00488},
    {"exponential:base=10ms,cap=2s,jitter=full", 50, 332.57, 0.24, 2.89139, 0.02745},
    {"exponential:base=10ms,cap=2s,jitter=full", 100, 795.40, 0.36, 4.87251, 0.02596},
    {"fixed:base=0", 10, 50.93, 0.20, 0.38108, 0.00168},
    {"fixed:base=0", 50, 690.28, 0.82, 1.13734, 0.00205},
    {"fixed:base=0", 100, 2421.24, 1.64, 2.02648, 0.00233},
};

static FleetOutcome contend(const char *spec, uint64_t clients, uint64_t number)
{
    const fibretry_policy policy = policy_of(spec);
    return contention_run(
        &(FleetRun){&policy, clients, number, .execution = &(Execution){.seed = 1}});
}

static double errors_apart(const Moments *ours, double mean, double error)
{
    return fabs(ours->mean - mean) / hypot(error, sqrt(ours->squares) / ours->count);
}

Test(contention, reproduces_the_aws_study)
{
    for (size_t i = 0; i < COUNT_OF(REFERENCE); i++) {
        Moments calls = {0};
        Moments completion = {0};
        for (uint64_t run = 0; run < 400; run++) {
            const FleetOutcome outcome = contend(REFERENCE[i].policy, REFERENCE[i].clients, run);
            moments_add(&calls, outcome.metrics[FLEET_CALLS]);
            moments_add(&completion, outcome.metrics[FLEET_COMPLETION]);
        }
        cr_assert_lt(errors_apart(&calls, REFERENCE[i].calls, REFERENCE[i].calls_error), 4,
                     "row %zu", i);
        cr_assert_lt(
            errors_apart(&completion, REFERENCE[i].completion, REFERENCE[i].completion_error), 4,
            "row %zu", i);
    }
}

Test(contention, without_retries_every_client_writes_once)
{
    const FleetOutcome outcome = contend("fixed:retries=0", 50, 0);
    cr_assert_eq(outcome.metrics[FLEET_CALLS], 50);
    cr_assert(outcome.metrics[FLEET_GAVE_UP] > 0.8 && outcome.metrics[FLEET_GAVE_UP] < 1);
}

/* A fixed delay shifts whole rounds, so past a round's length it changes only the clock. */
Test(contention, time_runs_past_the_range_of_the_clock)
{
    const FleetOutcome near = contend("fixed:base=1000d", 30, 0);
    const FleetOutcome far = contend("fixed:base=100000d", 30, 0);
    cr_assert_eq(far.metrics[FLEET_CALLS], near.metrics[FLEET_CALLS]);
    assert_near(far.metrics[FLEET_COMPLETION], 100 * near.metrics[FLEET_COMPLETION], 1e-6, "time");
}
