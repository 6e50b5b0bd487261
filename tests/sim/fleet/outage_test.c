#include "sim/fleet/study.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

static FleetOutcome run_once(const char *spec, uint64_t clients, Service service, double recovery)
{
    const fibretry_policy policy = policy_of(spec);
    FleetOutcome outcome;
    cr_assert(outage_run(&(FleetRun){&policy, clients, 0, &(Execution){.seed = 1}, &service,
                                     (uint64_t)(recovery * 1e9), NULL},
                         &outcome, &(Error){0}));
    return outcome;
}

/* Within four standard errors, ours and the reference's combined. */
static void assert_means(const char *spec, const char *recovery, uint64_t clients, Service service,
                         const double expected[FLEET_METRIC_COUNT][2])
{
    const Policy policy = {.rule = policy_of(spec)};
    const Scenario scenario = {.recovery = recovery_of(recovery)};
    FleetCase fleet_case = {.policy = &policy, .clients = clients, .scenario = &scenario};
    Fleet study = {MODEL_OUTAGE, service, 6000, .cases = &fleet_case, .case_count = 1};
    cr_assert(fleet_run(&study, 0, study.runs, &(Execution){.seed = 1, .threads = 2}, &(Error){0}));
    for (FleetMetric metric = 0; metric < FLEET_METRIC_COUNT; metric++) {
        const Estimate ours = fleet_estimate(&study, &fleet_case, metric);
        if (expected[metric][0] > 0)
            cr_assert_leq(fabs(ours.mean - expected[metric][0]),
                          4 * hypot((ours.high - ours.mean) / 1.96, expected[metric][1]), "%s: %g",
                          FLEET_METRICS[metric].name, ours.mean);
    }
}

Test(outage, with_ample_workers_each_client_is_alone)
{
    const Service ample = {
        .workers = 1000, .service_time = 1e-6, .timeout = 1, .budget = NAN, .horizon = 3600};
    assert_means(
        "fibonacci", "uniform:max=600", 5, ample,
        (const double[FLEET_METRIC_COUNT][2]){[FLEET_RETRIES] = {11.38}, [FLEET_LAG] = {73.1333}});
    assert_means("fibonacci:jitter=full", "uniform:max=600", 50, ample,
                 (const double[FLEET_METRIC_COUNT][2]){
                     [FLEET_RETRIES] = {12.93, 0.003}, [FLEET_LAG] = {124.1, 0.1}});
    const FleetOutcome on_time = run_once("fixed:base=100ms", 3, ample, 1);
    cr_assert(on_time.metrics[FLEET_RETRIES] == 10 && on_time.metrics[FLEET_LAG] < 1e-4);
}

/* The reference is 300,000 runs of an independent prototype. */
Test(outage, the_reference_case)
{
    for (int queued = 0; queued < 2; queued++) { /* a budget keeps the outage from being skipped */
        const Service service = {2, 30, 0.1, 1, 1, queued ? 1e9 : NAN, 300, false};
        assert_means("fibonacci:cap=30s,jitter=full", "uniform:min=5s,max=15s", 200, service,
                     (const double[FLEET_METRIC_COUNT][2]){[FLEET_RETRIES] = {7.881, 0.001},
                                                           [FLEET_LAG] = {19.50, 0.015},
                                                           [FLEET_RECOVERED_50] = {19.94, 0.016},
                                                           [FLEET_RECOVERED_99] = {40.25, 0.018},
                                                           [FLEET_RECOVERED_ALL] = {43.16, 0.017},
                                                           [FLEET_PEAK_LOAD] = {2.276, 0.001},
                                                           [FLEET_WASTED_WORK] = {0.3114, 0.0003}});
    }
}

Test(outage, refuses_as_an_mmck_queue_does)
{
    static const uint64_t shapes[][2] = {{1, 0}, {3, 0}, {3, 4}, {2, 100}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const uint64_t workers = shapes[i][0];
        const uint64_t queue = shapes[i][1];
        const double offered = 2.8;
        double full = 1;
        double total = 1;
        for (uint64_t n = 1; n <= workers + queue; n++) {
            full *= offered / (double)(n < workers ? n : workers);
            total += full;
        }
        const FleetOutcome outcome =
            run_once("fixed:retries=0", 1,
                     (Service){workers, queue, 0.1, INFINITY, 28, NAN, 40000, false}, 0);
        assert_near((double)outcome.gave_up / (double)outcome.arrivals, full / total, 0.025,
                    "refused");
    }
}

Test(outage, every_client_is_accounted_for)
{
    Random random = random_stream(4, STREAM_JITTER, 0);
    for (int i = 0; i < 200; i++) {
        char spec[96];
        snprintf(spec, sizeof spec, "exponential:base=%dms,jitter=%s,%s", 50 + i,
                 i % 3 ? "full" : "none", i % 2 ? "retries=6" : "deadline=20s");
        const Service service = {1 + random_bits(&random) % 5,
                                 random_bits(&random) % 200,
                                 0.1,
                                 2 * random_unit(&random),
                                 0,
                                 i % 4 ? NAN : 0.1,
                                 i % 5 ? 3 : 100,
                                 i % 3 == 0};
        Service busy = service;
        busy.arrival_rate = i % 5 ? 20 * random_unit(&random) : 0;
        const FleetOutcome outcome = run_once(spec, 150, busy, 3 * random_unit(&random));
        cr_assert_eq(outcome.succeeded + outcome.gave_up + outcome.still_trying,
                     150 + outcome.arrivals);
        if (busy.arrival_rate == 0) { /* all have had time to end, so none may be left in limbo */
            cr_assert(outcome.still_trying == 0 && outcome.metrics[FLEET_UNFINISHED] == 0);
            assert_near(outcome.metrics[FLEET_GAVE_UP], (double)outcome.gave_up / 150, 1e-12, spec);
        }
    }
}

/* A budget that never runs out changes nothing, but sends every retry through the agenda. */
static void assert_skip_changes_nothing(const char *spec, uint64_t clients, double arrival_rate)
{
    static const uint64_t recoveries_ns[] = {1, 7000000000, 33300000000, 2000500000000};
    static Timeline timelines[2];
    const fibretry_policy policy = policy_of(spec);
    for (size_t i = 0; i < COUNT_OF(recoveries_ns); i++) {
        FleetOutcome outcomes[2];
        for (size_t queued = 0; queued < 2; queued++) {
            const Service service = {2, 30, 0.1, 1, arrival_rate, queued ? 1e9 : NAN, 100, false};
            const FleetRun outage = {
                &policy,          clients,           i, &(Execution){.seed = 1}, &service,
                recoveries_ns[i], &timelines[queued]};
            cr_assert(outage_run(&outage, &outcomes[queued], &(Error){0}));
        }
        cr_assert_arr_eq(&outcomes[0], &outcomes[1], sizeof *outcomes, "%s, outage %zu", spec, i);
        cr_assert_arr_eq(&timelines[0], &timelines[1], sizeof *timelines, "%s, outage %zu", spec,
                         i);
    }
}

Test(outage, skipping_the_outage_gives_what_the_agenda_gives)
{
    assert_skip_changes_nothing("fibonacci:cap=1m", 100, 3);
    assert_skip_changes_nothing("fixed:retries=9", 100, 3);
    assert_skip_changes_nothing("fixed:retries=0", 100, 3);
    assert_skip_changes_nothing("exponential:deadline=20s", 100, 0);
    /* Clients share a stream of jitter, so only a lone one draws the same numbers both ways. */
    assert_skip_changes_nothing("fibonacci:cap=1m,jitter=full", 1, 0);
    assert_skip_changes_nothing("exponential:cap=9s,jitter=decorrelated,retries=40", 1, 0);
}

Test(outage, sleeping_clients_are_no_collapse)
{
    const FleetOutcome asleep = run_once("fixed:base=1h", 10000, USUAL_SERVICE, 60);
    cr_assert(asleep.metrics[FLEET_UNFINISHED] == 1 && asleep.metrics[FLEET_COLLAPSED] == 0);
    cr_assert(isnan(asleep.metrics[FLEET_LAG]) && asleep.metrics[FLEET_WASTED_WORK] == 0);
}

Test(outage, a_short_queue_or_a_budget_prevents_collapse)
{
    static const char spec[] = "fixed:base=5s,jitter=full";
    Service service = USUAL_SERVICE;
    service.horizon = 300;
    const FleetOutcome collapse = run_once(spec, 10000, service, 60);
    cr_assert_eq(collapse.metrics[FLEET_COLLAPSED], 1);

    service.budget = 0.1;
    const FleetOutcome budgeted = run_once(spec, 10000, service, 60);
    cr_assert(budgeted.metrics[FLEET_COLLAPSED] == 0 && budgeted.metrics[FLEET_UNFINISHED] == 0);
    cr_assert_lt(budgeted.metrics[FLEET_RETRIES], 2); /* skips are not retries */

    service.budget = NAN;
    service.queue = 800;
    assert_near(run_once(spec, 10000, service, 60).metrics[FLEET_RECOVERED_ALL], 15, 0.2,
                "all back");
}

/*
 * With no queue, a call holds its worker for min(service, timeout). Erlang's loss formula holds for
 * any such time, and a call that gets in succeeds if its service is the shorter.
 */
Test(outage, cancelled_calls_free_their_workers_as_erlang_predicts)
{
    static const uint64_t sizes[] = {1, 3, 200};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const double rate = 2 * (double)sizes[i];
        const double in_time = 1 - exp(-1);
        double refused = 1;
        for (uint64_t n = 1; n <= sizes[i]; n++)
            refused = rate * in_time * refused / ((double)n + rate * in_time * refused);
        const Service service = {sizes[i], 0, 1, 1, rate, NAN, 4e5 / rate, true};
        const FleetOutcome outcome = run_once("fixed:retries=0", 1, service, 0);
        assert_near((double)outcome.succeeded / (double)outcome.arrivals, (1 - refused) * in_time,
                    0.01, "the share served");
        cr_assert_eq(outcome.metrics[FLEET_WASTED_WORK], 0);
    }
}

/* Retries come at 2, 4 and 6 s. The last is the first to meet the service, with 500 ms left. */
Test(outage, max_time_ends_a_call_under_way)
{
    for (int cancels = 0; cancels < 2; cancels++) {
        const Service ample = {1000000, 0, 0.5, INFINITY, 0.1, NAN, 100, cancels};
        const FleetOutcome cut = run_once("fixed:base=2s,max-time=6.5s", 100000, ample, 5);
        assert_near(cut.metrics[FLEET_GAVE_UP], exp(-1), 0.02, "those that take over 500 ms");
        cr_assert_eq(cut.metrics[FLEET_WASTED_WORK] > 0, !cancels);
        cr_assert_eq(run_once("fixed:base=2s,max-time=6s", 9, ample, 5).metrics[FLEET_GAVE_UP], 1);
    }
}

/* Arrivals time out after 1 s, wait 1 s, and have 500 ms left, in which 1 - e^-0.5 succeed. */
Test(outage, max_time_counts_a_first_call_that_timed_out)
{
    const Service ample = {1000000, 0, 1, 1, 1000, NAN, 300, false};
    const FleetOutcome outcome = run_once("fixed:base=1s,max-time=2.5s", 1, ample, 0);
    assert_near((double)outcome.gave_up / (double)outcome.arrivals, exp(-1.5), 0.025, "gave up");
}

Test(outage, calls_that_max_time_cancels_leave_the_queue)
{
    const Service service = {2, 20, 0.1, 2, 30, NAN, 2000, true};
    const FleetOutcome outcome =
        run_once("fixed:base=1s,jitter=full,max-time=1.5s", 50, service, 1);
    cr_assert_eq(outcome.metrics[FLEET_WASTED_WORK], 0);
    assert_near((double)outcome.succeeded, 20 * 2000, 0.03, "busy workers serve at capacity");
}

/* HAProxy 2.6 and tenacity 8.2, as docs/fleet.md describes. Each is a mean and its standard error.
 */
Test(outage, agrees_with_real_parts)
{
    Service service = {2, 30, 0.1, 1, 0, NAN, 60, false};
    assert_means("exponential:cap=30s,jitter=full", "constant:time=10s", 200, service,
                 (const double[FLEET_METRIC_COUNT][2]){[FLEET_RETRIES] = {5.05, 0.025},
                                                       [FLEET_LAG] = {8.1, 0.35},
                                                       [FLEET_RECOVERED_99] = {27.2, 0.65}});
    assert_means("fixed:base=2s,jitter=full", "constant:time=10s", 200, service,
                 (const double[FLEET_METRIC_COUNT][2]){[FLEET_UNFINISHED] = {0.79, 0.04}});
    service.cancel_on_timeout = true;
    assert_means("fixed:base=2s,jitter=full", "constant:time=10s", 200, service,
                 (const double[FLEET_METRIC_COUNT][2]){[FLEET_RETRIES] = {13.5, 0.25},
                                                       [FLEET_LAG] = {4.8, 0.3},
                                                       [FLEET_RECOVERED_99] = {9.6, 0.65}});
}
